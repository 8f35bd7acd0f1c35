public class Flagged {
    static int test(int a, int b) {
        boolean big = a > b;
        int r = big ? a : b;
        if (big) {
            r += 7;
        }
        return r;
    }

    public static void main(String[] args) {
        long sum = 0;
        for (int i = 0; i < 20_000; i++) {
            sum += test(i % 10, i % 7);
        }
        System.out.println(sum);
    }
}
