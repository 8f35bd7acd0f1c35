public class Throws {
    static int test(int v) {
        try {
            if (v % 8 == 0) {
                throw new IllegalStateException();
            }
            return v;
        } catch (IllegalStateException e) {
            return 0;
        }
    }

    public static void main(String[] args) {
        long sum = 0;
        for (int i = 0; i < 20_000; i++) {
            sum += test(i);
        }
        System.out.println(sum);
    }
}
