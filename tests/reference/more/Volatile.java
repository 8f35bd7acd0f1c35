public class Volatile {
    static volatile int flag;
    static int plain;
    static int test(int v) {
        plain = v;
        flag = v + 1;
        return flag + plain;
    }

    public static void main(String[] args) {
        long sum = 0;
        for (int i = 0; i < 20_000; i++) {
            sum += test(i);
        }
        System.out.println(sum);
    }
}
