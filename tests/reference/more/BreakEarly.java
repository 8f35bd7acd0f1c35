public class BreakEarly {
    static int test(int[] a, int limit) {
        int s = 0;
        int k = 0;
        while (true) {
            if (k >= limit) {
                break;
            }
            s += a[k];
            k++;
            if (s > 100) {
                break;
            }
        }
        return s;
    }

    public static void main(String[] args) {
        int[] a = new int[40];
        a[12] = 200;
        long sum = 0;
        for (int i = 0; i < 20_000; i++) {
            sum += test(a, 2 + i % 20);
        }
        System.out.println(sum);
    }
}
