public class ForEach {
    static int test(int[] a) {
        int n = 0;
        for (int v : a) {
            if (v > 0) {
                n++;
            }
        }
        return n;
    }

    public static void main(String[] args) {
        int[] a = {1, -2, 3, 0, 5, -6, 7, 8, -9, 2, 4, -1};
        long sum = 0;
        for (int i = 0; i < 20_000; i++) {
            sum += test(a);
        }
        System.out.println(sum);
    }
}
