public class MinMax {
    static int test(int a, int b) {
        return Math.max(a, b) - Math.min(a, 10) + Math.abs(a - b);
    }

    public static void main(String[] args) {
        long sum = 0;
        for (int i = 0; i < 20_000; i++) {
            sum += test(i % 31, i % 17);
        }
        System.out.println(sum);
    }
}
