package java.lang;

public final class Class<T> {
    private Class() {}

    public native String getName();
    public native String getSimpleName();
    public native boolean isArray();
    public native boolean isInterface();
    public native boolean isInstance(Object value);
    public native boolean isAssignableFrom(Class<?> other);
    public native Class<?> getComponentType();
    native Object newArray(int length);
    public native Class<? super T> getSuperclass();

    /** Assertions are off, as they are by default in the java launcher. */
    public boolean desiredAssertionStatus() { return false; }

    public T cast(Object value) {
        if (value != null && !isInstance(value)) {
            throw new ClassCastException("Cannot cast " + value.getClass().getName() + " to " + getName());
        }
        return (T) value;
    }

    public String toString() { return (isInterface() ? "interface " : "class ").concat(getName()); }
}
