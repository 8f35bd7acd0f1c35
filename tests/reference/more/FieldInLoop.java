public class FieldInLoop {
    static int total;
    static int step = 3;
    static int test(int n) {
        for (int k = 0; k < n; k++) {
            total += step * k;
        }
        return total;
    }

    public static void main(String[] args) {
        long sum = 0;
        for (int i = 0; i < 20_000; i++) {
            sum += test(25);
        }
        System.out.println(sum);
    }
}
