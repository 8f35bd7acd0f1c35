public class Neighbours {
    static int test(int[] a, int k) {
        return a[k - 1] + a[k] + a[k + 1] + a[k + 2];
    }

    public static void main(String[] args) {
        int[] a = new int[40];
        a[3] = 7;
        long sum = 0;
        for (int i = 0; i < 20_000; i++) {
            sum += test(a, 1 + i % 30);
        }
        System.out.println(sum);
    }
}
