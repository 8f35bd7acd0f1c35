// Unswitching copies a call whose exception leaves the loop, so the exception object needs a Phi.
//@ flags: -Xcomp -XX:CompileCommand=dontinline,*::risky
//@ rules: unswitch
//@ exec: compiled
class LoopThrowingCall {
    static int total;

    static void risky(int k) {
        if (k == 7) {
            throw new IllegalStateException("at " + total);
        }
    }

    static String test(int n, boolean up) {
        try {
            for (int k = 0; k < n; k++) {
                risky(k);
                if (up) {
                    total += k;
                } else {
                    total -= 2;
                }
            }
        } catch (IllegalStateException e) {
            return e.getMessage();
        }
        return "done";
    }

    public static void main(String[] args) {
        System.out.println(test(5, true) + ", " + test(9, true) + ", " + test(9, false));
    }
}

//= LoopThrowingCall::test: compiled, nothing fired
//= rules: unswitch
//= exec: done, at 31, at 17
