public class LastValue {
    static int last;
    static int test(int n) {
        int x = 0;
        for (int k = 0; k < n; k++) {
            x += 3;
            last = k;
        }
        return x;
    }

    public static void main(String[] args) {
        long sum = 0;
        for (int i = 0; i < 20_000; i++) {
            sum += test(30);
        }
        System.out.println(sum);
    }
}
