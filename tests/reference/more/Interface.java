public class Interface {
    interface Op {
        int apply(int x);
    }

    static class Twice implements Op {
        public int apply(int x) {
            return 2 * x;
        }
    }

    static int test(Op op, int x) {
        return op.apply(x);
    }

    public static void main(String[] args) {
        Op op = new Twice();
        long sum = 0;
        for (int i = 0; i < 20_000; i++) {
            sum += test(op, i);
        }
        System.out.println(sum);
    }
}
