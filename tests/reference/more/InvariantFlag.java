public class InvariantFlag {
    static int test(int[] a, boolean twice) {
        int s = 0;
        for (int k = 0; k < a.length; k++) {
            s += a[k];
            if (twice) {
                s += k;
            }
        }
        return s;
    }

    public static void main(String[] args) {
        int[] a = new int[40];
        a[3] = 7;
        long sum = 0;
        for (int i = 0; i < 20_000; i++) {
            sum += test(a, i % 3 == 0);
        }
        System.out.println(sum);
    }
}
