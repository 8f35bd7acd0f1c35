public class FourTrips {
    static int test(int[] a, int x) {
        for (int k = 0; k < 4; k++) {
            a[k] += x;
        }
        return a[1];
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
