// A constant NaN keeps its own bits.
//@ exec: compiled
public class NanPayload {
    static final float ODD = Float.intBitsToFloat(0x7fc12345);

    static int test() {
        return Float.floatToRawIntBits(ODD);
    }

    public static void main(String[] args) {
        System.out.println(Integer.toHexString(test()));
    }
}
