// Neither a mask without bit 31 nor the mask of all 32 bits was ever moved wrongly.
//@ bug: JDK-6863155
public class WidenHarmlessMasks {
    static long test(int x) {
        return (x & 0x7fff_ff00L) + (x & 0xffff_ffffL) + (x & 0x1_8000_0000L);
    }

    public static void main(String[] args) {
        for (int i = 0; i < 8_000; i++) test(i * 0x9e37_79b9);
    }
}

//= WidenHarmlessMasks::test: compiled, nothing fired
