public class Arithmetic {
    static final int SMALL = 3, WIDE = SMALL << 20;
    static final long BIG = 1L << 40 | WIDE;
    static final String TEXT = "a" + SMALL + 'b' + 1.5f + true + 1e10 + 2.5e-5;
    final int instanceConstant = 7;
    static long total;
    static byte[] bytes = {1, -2, 'c'};
    double scale = 0x1.8p1;
    short narrow;

    static long conversions(byte b, char c, short s, int i, long l, float f, double d) {
        s = b;
        c = (char) b;
        b = (byte) d;
        i = (int) f + (int) l + c;
        f = l + i * f;
        d = i + l + f + d;
        l = i << l >> i >>> 3L;
        return (long) d ^ ~l & ~i | -b + +s;
    }

    long updates(int i, long l, byte b, char c, int[] ints, long[] longs) {
        i += 300; i -= 40000; i *= 2; i += 1.5; i <<= l; i -= -128;
        b++; b += 3; c -= 2; --c; l++; l >>>= 2;
        narrow++; narrow *= 1.5; scale /= 2; total--;
        ints[i++]++;
        longs[--i] += ints[i] = narrow = b;
        return i++ + ++b + l-- + narrow++ + (long) --scale + total++ + longs[0]++ + --ints[1] + (longs[1] = l);
    }

    static boolean comparisons(int i, long l, float f, double d, Object o, boolean z) {
        boolean result = i < 0 || 0 < i && l >= 0 || !(f < d) && f > 1f || d <= 2 || d != f;
        result &= o == null | null != o ^ z == true;
        if (z ? i > 1 : l == 2) result = !result;
        if (false && z || true && z) result = z != false;
        if (z && false) result = true;
        return z || true ? result : !z;
    }

    static double conditionals(int i, boolean z, char c, Integer boxed) {
        long widened = z ? i : 2;
        widened += (z ? i : 3) + (long) (z ? widened : 1f);
        char letter = z ? c : 65;
        int unboxed = z ? boxed : i > 0 ? 1 : -1;
        Object mixed = z ? "text" : i;
        return z ? widened : letter + unboxed + (mixed instanceof String ? 0.5f : 1);
    }

    static String text(String s, int i, char c, long l, Object o, String[] all) {
        s += i;
        all[0] += "x" + c + l;
        return i + l + s + "a" + "b" + (c + 1) + (s + o) + 1.0f + null + TEXT + """
            two
              lines\tand \u00e9 \101\
            """;
    }

    static int boxes(Integer a, Long b, Character c) {
        Object o = 1, array = new int[a], filled = new long[] {1}, narrowed = (String) (Object) "s";
        Byte small = 2;
        long wide = a;
        return (int) o + small + (a == 3 ? 1 : 0) + (b > wide ? c : 0);
    }

    static int lines(int a, int b, int[] all) {
        int x = a
            + b
            / (a
            - b);
        long y =
            (long)
            -
            all
            [x]
            % Math
            .abs(
                b);
        if (a
            < b
            &&
            !
            (b
            == y))
            x
            +=
            all
            .length;
        while (
            x
            >
            0)
            x
            --;
        Object made =
            new
            StringBuilder(
                "" +
                x);
        return x
            > 0
            ? made.hashCode()
            : (all[0]
            = 2);
    }

    public static void main(String[] args) {
        final int local = 5;
        System.out.println(conversions((byte) -3, 'x', (short) 4, 5, 6, 7.5f, 300.25) + " " + local * BIG);
        Arithmetic it = new Arithmetic();
        System.out.println(it.instanceConstant + " " + it.scale + " " + bytes[2]);
        System.out.println(comparisons(1, 2, Float.NaN, 0.0, null, true) + " " + conditionals(2, true, 'c', 9));
        System.out.println(text("s", 1, 'c', 2L, null, new String[1]) + boxes(3, 4L, 'a') + lines(5, 3, new int[9]));
        System.out.println(-2147483648 / -1 + " " + 5 % -3 + " " + -5.5 % 2 + " " + (1 << 33) + " " + (-1L >>> 65));
        System.out.println((int) 1e20 + " " + (byte) 300.7 + " " + (char) 66 + " " + (long) Float.NaN + " " + 0b101 + 017 + 0xFFFFFFFF);
    }
}
