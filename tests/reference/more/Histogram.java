public class Histogram {
    static int test(int[] a, int[] b) {
        for (int k = 0; k < a.length; k++) {
            b[a[k] & 15]++;
        }
        return b[0];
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
