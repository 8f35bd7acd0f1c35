// `x` and `y` are subtracted once, before the loop.
//@ flags: -XX:LoopUnrollLimit=0
//@ rules: reassociate-invariants
//@ exec: compiled
class LoopReassociate {
    static void test(int[] a, int x, int y) {
        for (int k = 0; k < a.length; k++) {
            a[k] = (x - a[k]) - y;
        }
    }

    public static void main(String[] args) {
        int[] a = {4, 9, 2};
        for (int i = 0; i < 20_001; i++) {
            test(a, i, i / 3);
        }
        System.out.println(a[0] + " " + a[1] + " " + a[2]);
    }
}

//= LoopReassociate::test: compiled, nothing fired
//= rules: reassociate-invariants
//= exec: 6663 6658 6665
