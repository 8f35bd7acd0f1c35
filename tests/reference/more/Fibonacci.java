public class Fibonacci {
    static long test(int n) {
        long a = 0;
        long b = 1;
        for (int k = 0; k < n; k++) {
            long t = a + b;
            a = b;
            b = t;
        }
        return a;
    }

    public static void main(String[] args) {
        long sum = 0;
        for (int i = 0; i < 20_000; i++) {
            sum += test(20 + i % 8);
        }
        System.out.println(sum);
    }
}
