// Once the loop is gone, the cast of `a` hangs on a range check. It must not follow that check above its null test.
//@ flags: -XX:-UseLoopPredicate -XX:LoopUnrollLimit=0 -XX:LoopMaxUnroll=2 -XX:+StressIGVN -XX:StressSeed=1236342686
//@ rules: peel range-check-smear
public class CastStaysBelowItsCheck {
    static float[] floats = new float[64];

    static void test(int n, int m, long w, boolean p, int[] a) {
        for (int k = 1; k >= 0; k -= 1) {
            floats[k] = 0;
            if (a.length == 0) {}
        }
        a[2] |= 0xfc;
    }
}

//= CastStaysBelowItsCheck::test: compiled, nothing fired
//= note: There is no `main`, so the method is compiled with no profile.
//= rules: peel range-check-smear
