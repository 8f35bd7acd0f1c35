public class Collatz {
    static int test(int n) {
        int steps = 0;
        while (n > 1) {
            n = (n & 1) == 0 ? n >> 1 : 3 * n + 1;
            steps++;
        }
        return steps;
    }

    public static void main(String[] args) {
        long sum = 0;
        for (int i = 0; i < 20_000; i++) {
            sum += test(i % 50);
        }
        System.out.println(sum);
    }
}
