public class LocalLock {
    static int test(int v) {
        Object lock = new Object();
        synchronized (lock) {
            v += 3;
        }
        return v;
    }

    public static void main(String[] args) {
        long sum = 0;
        for (int i = 0; i < 20_000; i++) {
            sum += test(i);
        }
        System.out.println(sum);
    }
}
