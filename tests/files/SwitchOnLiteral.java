//@ jdk: 17
//@ method: test
//@ count: StoreI
// C1 folds the first switch and counts nothing there, so C2 takes it for unreached and leaves a trap, as a real 17.0.0 does.
// The key of the second is no literal, although a constant is pushed just before it.
class SwitchOnLiteral {
    static int folded, counted;

    static void test(int x) {
        if (x % 50 == 0) {
            switch (7) {
                case 7: folded++;
            }
        }
        switch (x % 3 == 0 ? 1 : 2) {
            case 1, 2: counted++;
        }
    }

    public static void main(String[] args) {
        for (int i = 0; i < 20_000; i++) test(i);
    }
}

//= SwitchOnLiteral::test: compiled, nothing fired
//= count: 1 StoreI
