// The unrolled limit must not wrap when the loop runs at the low end of the int range.
//@ rules: pre-main-post unroll
//@ flags: -XX:LoopMaxUnroll=4
//@ exec: compiled
class LoopUnrollNearLimits {
    static int test(int from, int to) {
        int hash = 1;
        for (int k = from; k < to; k++) {
            hash = hash * 31 + k;
        }
        return hash;
    }

    public static void main(String[] args) {
        long sum = 0;
        for (int i = 0; i < 20_000; i++) {
            sum += test(0, 40);
        }
        for (int trips = 0; trips < 6; trips++) {
            sum += test(Integer.MIN_VALUE, Integer.MIN_VALUE + trips);
            sum += test(Integer.MAX_VALUE - trips, Integer.MAX_VALUE);
        }
        System.out.println(sum);
    }
}

//= LoopUnrollNearLimits::test: compiled, nothing fired
//= rules: pre-main-post unroll
//= exec: 33100067426944
