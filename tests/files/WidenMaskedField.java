// The mask is in an inlined method, and the wrong value goes into an array.
//@ bug: JDK-6863155
//@ fixed
public class WidenMaskedField {
    int status;
    long[] log = new long[4];

    static long flags(long word) {
        return 0x8000_00ffL & word;
    }

    void test(int slot) {
        log[slot & 3] = flags(status) + 1;
    }

    public static void main(String[] args) {
        WidenMaskedField device = new WidenMaskedField();
        for (int i = 0; i < 8_000; i++) {
            device.status = -i;
            device.test(i);
        }
    }
}

//= WidenMaskedField::test: wrong result: wrong result after and-before-widening
//= fixed: WidenMaskedField::test: compiled, nothing fired
