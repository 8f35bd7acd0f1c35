package java.lang;

public class Object {
    public Object() {}

    public final native Class<?> getClass();
    public native int hashCode();
    protected native Object clone() throws CloneNotSupportedException;
    public final native void notify();
    public final native void notifyAll();

    public boolean equals(Object other) { return this == other; }
    public String toString() { return getClass().getName().concat("@").concat(Integer.toHexString(hashCode())); }
    protected void finalize() throws Throwable {}
}
