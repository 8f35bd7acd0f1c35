// The load of `a` is pinned after the loop. Once that is gone it hangs on a check of `bytes`, which it must not follow.
//@ flags: -XX:-UseLoopPredicate -XX:-LoopUnswitching -XX:+StressIGVN -XX:StressSeed=1361293392
//@ rules: pin-after-loop range-check-smear
public class LoadFollowsOwnArray {
    static byte[] bytes = new byte[64];

    static long test(int n, int m, long w, boolean p, int[] a) {
        int last = 0;
        int one = 1;
        for (int k = Integer.MAX_VALUE - 8; k < Integer.MAX_VALUE - 2; k += 3) {
            int at = Integer.MAX_VALUE - k;
            bytes[at + 2] -= one;
            last = a[at];
        }
        return last;
    }
}

//= LoadFollowsOwnArray::test: compiled, nothing fired
//= note: There is no `main`, so the method is compiled with no profile.
//= rules: pin-after-loop range-check-smear
