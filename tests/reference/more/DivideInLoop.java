public class DivideInLoop {
    static int test(int n, int d) {
        int s = 0;
        for (int k = 1; k < n; k++) {
            s += 1000 / d + k % 3;
        }
        return s;
    }

    public static void main(String[] args) {
        long sum = 0;
        for (int i = 0; i < 20_000; i++) {
            sum += test(24, 1 + i % 5);
        }
        System.out.println(sum);
    }
}
