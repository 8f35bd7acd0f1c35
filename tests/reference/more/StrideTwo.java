public class StrideTwo {
    static int test(int[] a, int n) {
        int s = 0;
        for (int k = 0; k < n; k += 2) {
            s += a[k] - a[k + 1];
        }
        return s;
    }

    public static void main(String[] args) {
        int[] a = new int[40];
        a[3] = 7;
        long sum = 0;
        for (int i = 0; i < 20_000; i++) {
            sum += test(a, 38);
        }
        System.out.println(sum);
    }
}
