public class LongIndex {
    static int test(int[] a, long n) {
        int s = 0;
        for (long k = 0; k <= n; k++) {
            s += a[(int) k];
        }
        return s;
    }

    public static void main(String[] args) {
        int[] a = new int[40];
        a[3] = 7;
        long sum = 0;
        for (int i = 0; i < 20_000; i++) {
            sum += test(a, 30);
        }
        System.out.println(sum);
    }
}
