package java.lang;

public final class Float extends Number implements Comparable<Float> {
    public static final float MIN_VALUE = 1.4e-45f;
    public static final float MAX_VALUE = 3.4028235e38f;
    public static final int SIZE = 32;
    public static final int BYTES = 4;
    public static final float MIN_NORMAL = 1.17549435e-38f;
    public static final float POSITIVE_INFINITY = 1.0f / 0.0f;
    public static final float NEGATIVE_INFINITY = -1.0f / 0.0f;
    public static final float NaN = 0.0f / 0.0f;
    public static final int MAX_EXPONENT = 127;
    public static final int MIN_EXPONENT = -126;

    private final float value;

    public Float(float value) { this.value = value; }

    public int intValue() { return (int) value; }
    public long longValue() { return (long) value; }
    public float floatValue() { return value; }
    public double doubleValue() { return value; }
    public int hashCode() { return hashCode(value); }
    public boolean equals(Object other) { return other instanceof Float && compareTo((Float) other) == 0; }
    public int compareTo(Float other) { return compare(value, other.value); }
    public String toString() { return toString(value); }

    public boolean isNaN() { return isNaN(value); }
    public boolean isInfinite() { return isInfinite(value); }

    public static Float valueOf(float value) { return new Float(value); }
    public static Float valueOf(String text) { return new Float(parseFloat(text)); }
    public static native float parseFloat(String text);
    public static native String toString(float value);
    public static native int floatToRawIntBits(float value);
    public static native float intBitsToFloat(int bits);

    public static int floatToIntBits(float value) { return isNaN(value) ? 0x7fc00000 : floatToRawIntBits(value); }
    public static int hashCode(float value) { return Integer.hashCode(floatToIntBits(value)); }
    public static boolean isNaN(float value) { return value != value; }
    public static boolean isInfinite(float value) { return value == POSITIVE_INFINITY || value == NEGATIVE_INFINITY; }
    public static boolean isFinite(float value) { return Math.abs(value) <= MAX_VALUE; }
    public static float min(float a, float b) { return Math.min(a, b); }
    public static float max(float a, float b) { return Math.max(a, b); }
    public static float sum(float a, float b) { return a + b; }

    public static int compare(float a, float b) {
        return a < b ? -1 : a > b ? 1 : Integer.compare(floatToIntBits(a), floatToIntBits(b));
    }
}
