// The bug needs a mask that clears more bits than the shift drops. These clear as many, fewer, or not only low ones.
//@ bug: JDK-6910484
public class DivideExactMask {
    static int test(int x) {
        return (x & -8) / 8 + (x & -4) / 16 + (x & 0x8fff_ff00) / 4;
    }

    public static void main(String[] args) {
        for (int i = 0; i < 8_000; i++) test(i * 0x9e37_79b9);
    }
}

//= DivideExactMask::test: compiled, nothing fired
