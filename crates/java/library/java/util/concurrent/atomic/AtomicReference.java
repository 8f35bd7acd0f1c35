package java.util.concurrent.atomic;

public class AtomicReference<V> {
    private volatile V value;

    public AtomicReference() {}
    public AtomicReference(V start) { value = start; }

    public final V get() { return value; }
    public final void set(V fresh) { value = fresh; }
    public final void lazySet(V fresh) { value = fresh; }
    public String toString() { return String.valueOf(value); }

    public final V getAndSet(V fresh) {
        V old = value;
        value = fresh;
        return old;
    }

    public final boolean compareAndSet(V expected, V fresh) { return value == expected && getAndSet(fresh) == expected; }
}
