package java.lang;

public final class Short extends Number implements Comparable<Short> {
    public static final short MIN_VALUE = -32768;
    public static final short MAX_VALUE = 32767;
    public static final int SIZE = 16;
    public static final int BYTES = 2;

    private final short value;

    public Short(short value) { this.value = value; }

    private static class Cache {
        static final Short[] SMALL = new Short[256];

        static {
            for (int i = 0; i < 256; i++) {
                SMALL[i] = new Short((short) (i - 128));
            }
        }
    }

    public static Short valueOf(short value) {
        if (value < -128 || value > 127) {
            return new Short(value);
        }
        return Cache.SMALL[value + 128];
    }

    public int intValue() { return value; }
    public long longValue() { return value; }
    public float floatValue() { return value; }
    public double doubleValue() { return value; }
    public int hashCode() { return hashCode(value); }
    public boolean equals(Object other) { return other instanceof Short && compareTo((Short) other) == 0; }
    public int compareTo(Short other) { return compare(value, other.value); }
    public String toString() { return toString(value); }

    public static int hashCode(short value) { return value; }
    public static int compare(short a, short b) { return a - b; }
    public static int toUnsignedInt(short value) { return value & 0xffff; }
    public static long toUnsignedLong(short value) { return value & 0xffffL; }
    public static String toString(short value) { return Integer.toString(value); }
    public static short parseShort(String text) { return (short) Long.parse(text, 10, MIN_VALUE, MAX_VALUE); }
    public static short reverseBytes(short value) { return (short) (Integer.reverseBytes(value) >> 16); }
}
