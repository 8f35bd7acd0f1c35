public class Bubble {
    static int test(int[] a) {
        int swaps = 0;
        for (int k = 1; k < a.length; k++) {
            if (a[k - 1] > a[k]) {
                int t = a[k];
                a[k] = a[k - 1];
                a[k - 1] = t;
                swaps++;
            }
        }
        a[0] = swaps + 5;
        return swaps;
    }

    public static void main(String[] args) {
        int[] a = {5, 2, 9, 1, 7, 3, 8, 6, 4, 0, 11, 10};
        long sum = 0;
        for (int i = 0; i < 20_000; i++) {
            sum += test(a);
        }
        System.out.println(sum);
    }
}
