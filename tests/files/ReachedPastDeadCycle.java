//@ jdk: 17.0.0
//@ flags: -Xcomp -XX:+StressIGVN -XX:StressSeed=1488659523 -XX:CompileCommand=compileonly,*::test
// A generated program. The way from Start to the loop l10 leads past a dying cycle and many branches, and must still be found.
public class ReachedPastDeadCycle {
    interface Source {
        int get(int k);
    }

    static class Box implements Source {
        int v;
        long wide;
        Box next;

        Box(int v) {
            this.v = v;
        }

        public int get(int k) {
            return v + k;
        }
    }

    static final class Sub extends Box {
        Sub(int v) {
            super(v ^ 3);
        }

        public int get(int k) {
            return v - k;
        }
    }

    static class Stop extends RuntimeException {}

    static int intField = 3;
    static long longField;
    static byte byteField;
    static short shortField;
    static char charField;
    static float floatField;
    static double doubleField;
    static volatile int signal;
    static boolean mode;
    static boolean never;
    static int[] ints = new int[64];
    static long[] longs = new long[64];
    static byte[] bytes = new byte[64];
    static short[] shorts = new short[64];
    static char[] chars = new char[64];
    static float[] floats = new float[64];
    static double[] doubles = new double[64];
    static int[][] intRows = new int[2][340];
    static long[][] longRows = new long[2][340];
    static byte[][] byteRows = new byte[2][340];
    static short[][] shortRows = new short[2][340];
    static char[][] charRows = new char[2][340];
    static float[][] floatRows = new float[2][340];
    static double[][] doubleRows = new double[2][340];
    static int[][] grid = new int[24][64];
    static Box[] boxes = new Box[64];
    static Box kept = new Box(5);

    static int clamp(int v, int top) {
        return v < 0 ? 0 : v > top ? top : v;
    }

    static int checked(int v) {
        if (v % 61 == 60) {
            throw new Stop();
        }
        return v + 1;
    }

    static int total(int[] values, int count) {
        int sum = 0;
        for (int k = 0; k < count; k++) {
            sum += values[k];
        }
        return sum;
    }

    static int bump(int times) {
        return times <= 0 ? ++intField : bump(times - 1) + 1;
    }

    static long test(int n, int m, long w, boolean p, int[] a, int[] b, Box o) {
        int x = m;
        int y = 1;
        long z = w;
        l2: for (int i1 = 2; i1 < n; i1 += 2) {
            x += (7 << 1);
            try {
                x += a[m + 41 - 2 * i1 - 2];
                ((Object[]) boxes)[47 - 2 * i1] = o;
            } catch (RuntimeException e3) {  }
            o.v += 5;
            chars[i1 + 3] += ((char) (i1 >>> a.length));
        }
        l5: for (int i4 = a.length; i4 > 1; i4 -= 7) {
            if (0 > x) {
                throw new Stop();
            }
            x = 32;
            if (kept != null) {
            } else if (kept != null) {
                l7: for (int i6 = 0; i6 <= 1; i6 += 1) {
                    Box o8 = new Sub((i6 - intField));
                }
            }
        }
        l10: for (int i9 = 5; i9 > 0; i9 -= 7) {
            shorts[i9] -= ((short) i9);
            Box o11 = new Box(((8 & 7) == 0 ? o.get(4) : Long.compare(i9, i9)));
            z = (((z >>> 63) & 0xffffffffffffffffL) % 16);
        }
        l13: for (int i12 = 5; i12 > 0; i12 -= 7) {
            int late14 = 2;
            while (late14 < 4) late14 *= 2;
            b[n - 1] += late14;
            a[1] >>= (x - 2);
        }
        return x + (long) x + (long) y + (long) z;
    }

    public static void main(String[] args) {
        int[] a = new int[48];
        int[] b = new int[56];
        Box box = new Box(7);
        Box sub = new Sub(9);
        for (int k = 0; k < 64; k++) {
            a[k % 48] = k * 7 % 23 + 1;
            b[k % 56] = ints[k] = 40 - k * 3;
            boxes[k] = k % 3 == 0 ? new Sub(k) : new Box(k);
        }
        for (int k = 0; k < 680; k++) {
            long seed = k * 0x9e3779b97f4a7c15L;
            longRows[k & 1][k / 2] = seed;
            intRows[k & 1][k / 2] = (int) (seed >> 9);
            byteRows[k & 1][k / 2] = (byte) (seed >> 20);
            shortRows[k & 1][k / 2] = (short) (seed >> 30);
            charRows[k & 1][k / 2] = (char) (seed >> 40);
            floatRows[k & 1][k / 2] = (seed >> 50) / 64f;
            doubleRows[k & 1][k / 2] = (seed >> 45) / 512.0;
        }
        long digest = 0;
        int thrown = 0;
        for (int i = 0; i < 2100; i++) {
            mode = i % 5 < 2;
            try {
                digest = digest * 31 + test(12 + i % 9, i % 11 - 2, i * 1000000007L, true, a, b, box);
            } catch (ArithmeticException | ArrayIndexOutOfBoundsException e) {
                thrown++;
            } catch (RuntimeException e) {
                thrown += 1000;
            }
        }
        System.out.println(digest + " " + thrown);
        digest = intField + longField + byteField + shortField + charField + signal + kept.v + box.v + sub.wide;
        digest += Float.floatToIntBits(floatField) + Double.doubleToLongBits(doubleField);
        for (int k = 0; k < 64; k++) {
            digest = digest * 31 + a[k % 48] + b[k % 56] + ints[k] + longs[k] + bytes[k] + shorts[k] + chars[k];
            digest += Float.floatToIntBits(floats[k]) + Double.doubleToLongBits(doubles[k]) + grid[k % 24][k];
        }
        for (int k = 0; k < 680; k++) {
            int row = k & 1;
            digest = digest * 31 + intRows[row][k / 2] + longRows[row][k / 2] + byteRows[row][k / 2] + shortRows[row][k / 2];
            digest += charRows[row][k / 2] + Float.floatToIntBits(floatRows[row][k / 2]) + Double.doubleToLongBits(doubleRows[row][k / 2]);
        }
        System.out.println(digest);
    }
}

//= ReachedPastDeadCycle::test: compiled, nothing fired
