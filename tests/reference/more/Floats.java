public class Floats {
    static int test(float x, double y) {
        double d = x * y - 1;
        if (d < 0) {
            d = -d;
        }
        return (int) (d / 2);
    }

    public static void main(String[] args) {
        long sum = 0;
        for (int i = 0; i < 20_000; i++) {
            sum += test(i % 9 - 4, 0.75);
        }
        System.out.println(sum);
    }
}
