public class TwoLoops {
    static int test(int[] a, int[] b) {
        for (int k = 0; k < 20; k++) {
            a[k] = b[k] + 1;
        }
        int s = 0;
        for (int k = 0; k < 20; k++) {
            s += a[k];
        }
        return s;
    }

    public static void main(String[] args) {
        int[] a = new int[40];
        a[3] = 7;
        int[] b = new int[40];
        b[5] = 9;
        long sum = 0;
        for (int i = 0; i < 20_000; i++) {
            sum += test(a, b);
        }
        System.out.println(sum);
    }
}
