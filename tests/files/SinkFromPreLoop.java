// The sunk sum is the offset of a range check, in a loop that counts down and waits for an inner one to go.
//@ bug: JDK-8314024
//@ flags: -XX:-UseLoopPredicate
//@ fixed
public class SinkFromPreLoop {
    static int spare;
    int origin;

    int test(SinkFromPreLoop window, int[] samples, int from, int shift) {
        int sum = 0;
        for (int i = from; i > 0; i--) {
            for (int bit = 0; bit < 4; bit++) sum ^= bit << i;
            int start = window.origin + shift;
            if (i == 7777) spare = start;
            sum += samples[window.origin + i + shift];
        }
        return sum;
    }

    public static void main(String[] args) {
        SinkFromPreLoop it = new SinkFromPreLoop();
        int[] samples = new int[80];
        for (int i = 0; i < 2_000; i++) it.test(it, samples, 60, i % 8);
    }
}

//= SinkFromPreLoop::test: assert fired: Bad graph detected in build_loop_late
//= fixed: SinkFromPreLoop::test: compiled, nothing fired
