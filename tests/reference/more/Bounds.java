public class Bounds {
    static int test(int[] a, int k) {
        if (k < 0 || k >= a.length) {
            return -1;
        }
        return a[k];
    }

    public static void main(String[] args) {
        int[] a = new int[40];
        a[3] = 7;
        long sum = 0;
        for (int i = 0; i < 20_000; i++) {
            sum += test(a, i % 50 - 5);
        }
        System.out.println(sum);
    }
}
