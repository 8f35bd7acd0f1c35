public class CopyShifted {
    static int test(int[] a, int[] b, int off, int n) {
        for (int k = 0; k < n; k++) {
            b[k + off] = a[k];
        }
        return b[off];
    }

    public static void main(String[] args) {
        int[] a = new int[40];
        a[3] = 7;
        int[] b = new int[40];
        b[5] = 9;
        long sum = 0;
        for (int i = 0; i < 20_000; i++) {
            sum += test(a, b, i & 3, 30);
        }
        System.out.println(sum);
    }
}
