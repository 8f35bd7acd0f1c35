public class SyncMethod {
    int count;
    synchronized int test(int v) {
        count += v;
        return count;
    }

    public static void main(String[] args) {
        SyncMethod it = new SyncMethod();
        long sum = 0;
        for (int i = 0; i < 20_000; i++) {
            sum += it.test(i);
        }
        System.out.println(sum);
    }
}
