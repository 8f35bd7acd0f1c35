package java.lang.reflect;

public final class Array {
    private Array() {}

    public static Object newInstance(Class<?> element, int length) {
        if (element == void.class) {
            throw new IllegalArgumentException();
        }
        return element.newArray(length);
    }
}
