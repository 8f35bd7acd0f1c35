// The CMove picks a long from an array, whose checks predication has hoisted. Its condition reads a three-way merge.
//@ bug: JDK-8303564
//@ fixed
public class SplitCMoveAboveItsLoad {
    static int low, high;

    static void test(long[] rates, long[] out, int level) {
        if (level < 2) {
            level = 2;
            low++;
        } else if (level > 12) {
            level = 12;
            high++;
        }
        int i = 0;
        do {
            long rate = rates[0];
            total ^= i + (level >= 7 ? rate << 1 : rate);
        } while (++i < out.length);
    }

    static long total;

    public static void main(String[] args) {
        long[] rates = {3}, out = new long[30];
        for (int i = 0; i < 3_000; i++) test(rates, out, i % 15);
    }
}

//= SplitCMoveAboveItsLoad::test: assert fired: Bad graph detected in build_loop_late
//= fixed: SplitCMoveAboveItsLoad::test: compiled, nothing fired
