public class FinalFields {
    static class Range {
        final int lo;
        final int hi;
        Range(int lo, int hi) {
            this.lo = lo;
            this.hi = hi;
        }
        int size() {
            return hi - lo;
        }
    }

    static int test(int a, int b) {
        Range r = a < b ? new Range(a, b) : new Range(b, a);
        return r.size();
    }

    public static void main(String[] args) {
        long sum = 0;
        for (int i = 0; i < 20_000; i++) {
            sum += test(i % 13, i % 7);
        }
        System.out.println(sum);
    }
}
