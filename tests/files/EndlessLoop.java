//@ flags: -Xcomp
//@ rules: never-branch
//@ count: NeverBranch Loop SafePoint
public class EndlessLoop {
    static volatile int beat;

    static int test(boolean spin) {
        while (spin) {
            beat++;
        }
        if (beat > 3) {
            for (;;) {}
        }
        return beat;
    }
}

//= EndlessLoop::test: compiled, nothing fired
//= note: There is no `main`, so the method is compiled with no profile.
//= rules: never-branch
//= count: 2 NeverBranch, 2 Loop, 2 SafePoint
