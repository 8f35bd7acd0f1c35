public class Recursive {
    static int test(int n) {
        return n < 2 ? 1 : n * test(n - 1);
    }

    public static void main(String[] args) {
        long sum = 0;
        for (int i = 0; i < 20_000; i++) {
            sum += test(i % 5);
        }
        System.out.println(sum);
    }
}
