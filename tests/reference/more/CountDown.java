public class CountDown {
    static int test(int[] a) {
        int s = 0;
        for (int k = a.length - 1; k >= 0; k--) {
            s = s * 31 + a[k];
        }
        return s;
    }

    public static void main(String[] args) {
        int[] a = new int[40];
        a[3] = 7;
        long sum = 0;
        for (int i = 0; i < 20_000; i++) {
            sum += test(a);
        }
        System.out.println(sum);
    }
}
