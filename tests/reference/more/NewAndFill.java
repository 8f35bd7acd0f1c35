public class NewAndFill {
    static int[] kept;
    static int test(int n) {
        int[] a = new int[n];
        for (int k = 0; k < n; k++) {
            a[k] = k;
        }
        kept = a;
        return a.length;
    }

    public static void main(String[] args) {
        long sum = 0;
        for (int i = 0; i < 20_000; i++) {
            sum += test(16 + i % 4);
        }
        System.out.println(sum);
    }
}
