package java.util;

public final class Objects {
    private Objects() {}

    public static boolean equals(Object a, Object b) { return a == b || a != null && a.equals(b); }
    public static int hashCode(Object value) { return value == null ? 0 : value.hashCode(); }
    public static int hash(Object... values) { return Arrays.hashCode(values); }
    public static String toString(Object value) { return String.valueOf(value); }
    public static boolean isNull(Object value) { return value == null; }
    public static boolean nonNull(Object value) { return value != null; }
    public static <T> T requireNonNull(T value) { return requireNonNull(value, null); }

    public static <T> T requireNonNull(T value, String message) {
        if (value == null) {
            throw new NullPointerException(message);
        }
        return value;
    }

    public static int checkIndex(int index, int length) { return (int) checkIndex((long) index, (long) length); }

    public static long checkIndex(long index, long length) {
        if (index < 0 || index >= length) {
            throw new IndexOutOfBoundsException("Index " + index + " out of bounds for length " + length);
        }
        return index;
    }
}
