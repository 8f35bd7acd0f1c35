public class LongCounter {
    static long test(long n) {
        long s = 0;
        for (long k = 0; k < n; k++) {
            s += k ^ 5;
        }
        return s;
    }

    public static void main(String[] args) {
        long sum = 0;
        for (int i = 0; i < 20_000; i++) {
            sum += test(30 + i % 5);
        }
        System.out.println(sum);
    }
}
