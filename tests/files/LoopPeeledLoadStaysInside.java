// After peeling, CCP finds the counter constant in what is left of the loop. The load, whose range check was hoisted
// for the trips that do happen, must not float out of a loop that is never entered.
//@ flags: -Xcomp
public class LoopPeeledLoadStaysInside {
    static byte[] bytes = new byte[64];
    static float[] floats = new float[64];
    LoopPeeledLoadStaysInside next;

    static int test(int shift, int[] marks, LoopPeeledLoadStaysInside link) {
        for (int i = 1; i >= shift + 2; i--) {
            if (bytes[i] > bytes[i + shift]) marks[i] = shift;
            if (link != link.next) return 1;
            float unused = floats[3] + floats[3 * i - 1];
        }
        return new int[5].length;
    }

    public static void main(String[] args) {
        for (int i = 0; i < 20; i++) test(-1, new int[8], new LoopPeeledLoadStaysInside());
    }
}

//= LoopPeeledLoadStaysInside::test: compiled, nothing fired
