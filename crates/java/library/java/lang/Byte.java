package java.lang;

public final class Byte extends Number implements Comparable<Byte> {
    public static final byte MIN_VALUE = -128;
    public static final byte MAX_VALUE = 127;
    public static final int SIZE = 8;
    public static final int BYTES = 1;

    private final byte value;

    public Byte(byte value) { this.value = value; }

    private static class Cache {
        static final Byte[] SMALL = new Byte[256];

        static {
            for (int i = 0; i < 256; i++) {
                SMALL[i] = new Byte((byte) (i - 128));
            }
        }
    }

    public static Byte valueOf(byte value) {
        return Cache.SMALL[value + 128];
    }

    public int intValue() { return value; }
    public long longValue() { return value; }
    public float floatValue() { return value; }
    public double doubleValue() { return value; }
    public int hashCode() { return hashCode(value); }
    public boolean equals(Object other) { return other instanceof Byte && compareTo((Byte) other) == 0; }
    public int compareTo(Byte other) { return compare(value, other.value); }
    public String toString() { return toString(value); }

    public static int hashCode(byte value) { return value; }
    public static int compare(byte a, byte b) { return a - b; }
    public static int toUnsignedInt(byte value) { return value & 0xff; }
    public static long toUnsignedLong(byte value) { return value & 0xffL; }
    public static String toString(byte value) { return Integer.toString(value); }
    public static byte parseByte(String text) { return (byte) Long.parse(text, 10, MIN_VALUE, MAX_VALUE); }
}
