public class Conditions {
    static int test(int a, int b, int c) {
        if (a > 0 && b > 0 || c == 3) {
            return a + b;
        }
        return a < b ? c : -c;
    }

    public static void main(String[] args) {
        long sum = 0;
        for (int i = 0; i < 20_000; i++) {
            sum += test(i % 5 - 2, i % 7 - 3, i % 4);
        }
        System.out.println(sum);
    }
}
