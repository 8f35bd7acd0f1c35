package java.lang;

public final class Double extends Number implements Comparable<Double> {
    public static final double MIN_VALUE = 4.9e-324;
    public static final double MAX_VALUE = 1.7976931348623157e308;
    public static final int SIZE = 64;
    public static final int BYTES = 8;
    public static final double MIN_NORMAL = 2.2250738585072014e-308;
    public static final double POSITIVE_INFINITY = 1.0 / 0.0;
    public static final double NEGATIVE_INFINITY = -1.0 / 0.0;
    public static final double NaN = 0.0 / 0.0;
    public static final int MAX_EXPONENT = 1023;
    public static final int MIN_EXPONENT = -1022;

    private final double value;

    public Double(double value) { this.value = value; }

    public int intValue() { return (int) value; }
    public long longValue() { return (long) value; }
    public float floatValue() { return (float) value; }
    public double doubleValue() { return value; }
    public int hashCode() { return hashCode(value); }
    public boolean equals(Object other) { return other instanceof Double && compareTo((Double) other) == 0; }
    public int compareTo(Double other) { return compare(value, other.value); }
    public String toString() { return toString(value); }

    public boolean isNaN() { return isNaN(value); }
    public boolean isInfinite() { return isInfinite(value); }

    public static Double valueOf(double value) { return new Double(value); }
    public static Double valueOf(String text) { return new Double(parseDouble(text)); }
    public static native double parseDouble(String text);
    public static native String toString(double value);
    public static native long doubleToRawLongBits(double value);
    public static native double longBitsToDouble(long bits);

    public static long doubleToLongBits(double value) { return isNaN(value) ? 0x7ff8000000000000L : doubleToRawLongBits(value); }
    public static int hashCode(double value) { return Long.hashCode(doubleToLongBits(value)); }
    public static boolean isNaN(double value) { return value != value; }
    public static boolean isInfinite(double value) { return value == POSITIVE_INFINITY || value == NEGATIVE_INFINITY; }
    public static boolean isFinite(double value) { return Math.abs(value) <= MAX_VALUE; }
    public static double min(double a, double b) { return Math.min(a, b); }
    public static double max(double a, double b) { return Math.max(a, b); }
    public static double sum(double a, double b) { return a + b; }

    public static int compare(double a, double b) {
        return a < b ? -1 : a > b ? 1 : Long.compare(doubleToLongBits(a), doubleToLongBits(b));
    }
}
