public class LongConstant {
    static long total;
    static long test(int x) {
        for (long k = 5; k < 100; k++) {
            total += x ^ k;
        }
        return total;
    }

    public static void main(String[] args) {
        long sum = 0;
        for (int i = 0; i < 20_000; i++) {
            sum += test(i);
        }
        System.out.println(sum);
    }
}
