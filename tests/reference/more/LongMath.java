public class LongMath {
    static long test(long a, int b) {
        return a / 10 + (a << 3) - b % 7 + (a >>> b) + (int) (a * 9);
    }

    public static void main(String[] args) {
        long sum = 0;
        for (int i = 0; i < 20_000; i++) {
            sum += test(i * 77L, i);
        }
        System.out.println(sum);
    }
}
