package java.util.concurrent.atomic;

public class AtomicInteger {
    private volatile int value;

    public AtomicInteger() {}
    public AtomicInteger(int start) { value = start; }

    public final int get() { return value; }
    public final void set(int fresh) { value = fresh; }
    public final int addAndGet(int delta) { return value += delta; }
    public final int getAndAdd(int delta) { return addAndGet(delta) - delta; }
    public final int incrementAndGet() { return addAndGet(1); }
    public final int decrementAndGet() { return addAndGet(-1); }
    public final int getAndIncrement() { return getAndAdd(1); }
    public final int getAndDecrement() { return getAndAdd(-1); }
    public String toString() { return String.valueOf(value); }

    public final boolean compareAndSet(int expected, int fresh) {
        if (value != expected) {
            return false;
        }
        value = fresh;
        return true;
    }
}
