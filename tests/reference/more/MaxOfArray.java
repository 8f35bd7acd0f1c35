public class MaxOfArray {
    static int test(int[] a) {
        int m = a[0];
        for (int k = 1; k < a.length; k++) {
            if (a[k] > m) {
                m = a[k];
            }
        }
        return m;
    }

    public static void main(String[] args) {
        int[] a = new int[40];
        a[3] = 7;
        long sum = 0;
        for (int i = 0; i < 20_000; i++) {
            sum += test(a);
        }
        System.out.println(sum);
    }
}
