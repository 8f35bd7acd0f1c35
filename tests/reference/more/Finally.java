public class Finally {
    static int done;
    static int test(int[] a, int k) {
        try {
            return a[k];
        } catch (ArrayIndexOutOfBoundsException e) {
            return -1;
        } finally {
            done++;
        }
    }

    public static void main(String[] args) {
        int[] a = new int[40];
        a[3] = 7;
        long sum = 0;
        for (int i = 0; i < 20_000; i++) {
            sum += test(a, i % 50);
        }
        System.out.println(sum);
    }
}
