// The load should find the zero of a new array of longs. Which element it reads comes from a merge.
//@ bug: JDK-8007294
//@ fixed
public class CapturePastLoad {
    static long before;

    static long[] test(boolean upper, long amount) {
        int side = upper ? 2 : 1;
        long[] tally = new long[4];
        before = tally[side];
        tally[2] = amount;
        return tally;
    }

    public static void main(String[] args) {
        for (int i = 0; i < 8_000; i++) test(i % 3 != 0, i + 1);
    }
}

//= CapturePastLoad::test: wrong result: wrong result after capture-store
//= fixed: CapturePastLoad::test: compiled, nothing fired
