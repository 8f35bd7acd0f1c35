public class NullOrNot {
    static class Box {
        int v = 4;
        Box inner;
    }

    static int test(Box b) {
        if (b == null || b.inner == null) {
            return 0;
        }
        return b.inner.v;
    }

    public static void main(String[] args) {
        Box outer = new Box();
        outer.inner = new Box();
        long sum = 0;
        for (int i = 0; i < 20_000; i++) {
            sum += test(i % 3 == 0 ? null : i % 3 == 1 ? outer : outer.inner);
        }
        System.out.println(sum);
    }
}
