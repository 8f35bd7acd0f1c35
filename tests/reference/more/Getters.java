public class Getters {
    static class Vec {
        private int x = 2;
        private int y = 5;
        int x() {
            return x;
        }
        int y() {
            return y;
        }
        int dot(Vec o) {
            return x() * o.x() + y() * o.y();
        }
    }

    static int test(Vec a, Vec b) {
        return a.dot(b) + b.dot(b);
    }

    public static void main(String[] args) {
        Vec a = new Vec();
        Vec b = new Vec();
        long sum = 0;
        for (int i = 0; i < 20_000; i++) {
            sum += test(a, b);
        }
        System.out.println(sum);
    }
}
