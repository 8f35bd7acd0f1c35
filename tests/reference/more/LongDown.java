public class LongDown {
    static long test(long n) {
        long s = 0;
        for (long k = n; k > 0; k -= 3) {
            s += k * k;
        }
        return s;
    }

    public static void main(String[] args) {
        long sum = 0;
        for (int i = 0; i < 20_000; i++) {
            sum += test(90 + i % 5);
        }
        System.out.println(sum);
    }
}
