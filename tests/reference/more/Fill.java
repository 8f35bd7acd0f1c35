public class Fill {
    static int test(int[] a, int v) {
        for (int k = 0; k < a.length; k++) {
            a[k] = v + k;
        }
        return a[0];
    }

    public static void main(String[] args) {
        int[] a = new int[40];
        a[3] = 7;
        long sum = 0;
        for (int i = 0; i < 20_000; i++) {
            sum += test(a, i);
        }
        System.out.println(sum);
    }
}
