package java.lang;

public final class Character implements Comparable<Character>, java.io.Serializable {
    public static final char MIN_VALUE = 0;
    public static final char MAX_VALUE = 0xffff;
    public static final int SIZE = 16;
    public static final int BYTES = 2;
    public static final int MIN_RADIX = 2;
    public static final int MAX_RADIX = 36;
    public static final int MAX_CODE_POINT = 0x10ffff;

    private final char value;

    public Character(char value) { this.value = value; }

    private static class Cache {
        static final Character[] SMALL = new Character[128];

        static {
            for (int i = 0; i < 128; i++) {
                SMALL[i] = new Character((char) i);
            }
        }
    }

    public static Character valueOf(char value) {
        if (value > 127) {
            return new Character(value);
        }
        return Cache.SMALL[value];
    }

    public char charValue() { return value; }
    public int hashCode() { return hashCode(value); }
    public boolean equals(Object other) { return other instanceof Character && compareTo((Character) other) == 0; }
    public int compareTo(Character other) { return compare(value, other.value); }
    public String toString() { return toString(value); }

    public static int hashCode(char value) { return value; }
    public static int compare(char a, char b) { return a - b; }
    public static String toString(char value) { return String.valueOf(value); }
    public static char reverseBytes(char value) { return (char) (value << 8 | value >> 8); }

    public static native boolean isDigit(int c);
    public static native boolean isLetter(int c);
    public static native boolean isUpperCase(int c);
    public static native boolean isLowerCase(int c);
    public static native boolean isWhitespace(int c);
    public static native char toUpperCase(char c);
    public static native char toLowerCase(char c);
    public static native int digit(int c, int radix);

    public static boolean isLetterOrDigit(int c) { return isLetter(c) || isDigit(c); }
    public static int getNumericValue(int c) { return digit(c, MAX_RADIX); }

    public static char forDigit(int digit, int radix) {
        return (char) (digit < 0 || digit >= radix ? 0 : digit < 10 ? '0' + digit : 'a' + digit - 10);
    }
}
