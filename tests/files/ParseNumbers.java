// Every primitive type through fields, arrays, conversions, comparisons with NaN and the Math intrinsics.
//@ count: CallLeaf AbsI SqrtD MemBarVolatile MemBarAcquire
//@ exec: compiled
public class ParseNumbers {
    static volatile long ticks;
    static byte b;
    static char c;
    static short s;
    static boolean flag;

    static double test(int i, long l, float f, double d, boolean[] bits) {
        b += i;
        c ^= (char) l;
        s = (short) (f * 100);
        flag = f < d || !(d >= l);
        bits[i & 1] = flag;
        ticks += l % 7 + (l << i) / 3;
        int low = Math.min(i, 50) + Math.max(b, -3) + Math.abs(s);
        return f % 3f + d % 2.5 + Math.sqrt(c) + low - (long) d + (bits[0] ? -f : (float) ticks);
    }

    public static void main(String[] args) {
        boolean[] bits = new boolean[2];
        double sum = 0;
        for (int i = 0; i < 8_000; i++) {
            double r = test(i, i * 977L - 50_000, i % 9 == 0 ? Float.NaN : i / 7f, 900 - i / 3.0, bits);
            if (r == r) sum += r % 1000;
        }
        System.out.println(sum + " " + ticks);
    }
}

//= ParseNumbers::test: compiled, nothing fired
//= count: 2 CallLeaf, 1 AbsI, 1 SqrtD, 1 MemBarVolatile, 1 MemBarAcquire
//= exec: 3483960.0040605655 -6148914691395860891
