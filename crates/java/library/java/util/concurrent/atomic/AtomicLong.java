package java.util.concurrent.atomic;

public class AtomicLong {
    private volatile long value;

    public AtomicLong() {}
    public AtomicLong(long start) { value = start; }

    public final long get() { return value; }
    public final void set(long fresh) { value = fresh; }
    public final long addAndGet(long delta) { return value += delta; }
    public final long getAndAdd(long delta) { return addAndGet(delta) - delta; }
    public final long incrementAndGet() { return addAndGet(1); }
    public final long decrementAndGet() { return addAndGet(-1); }
    public final long getAndIncrement() { return getAndAdd(1); }
    public final long getAndDecrement() { return getAndAdd(-1); }
    public String toString() { return String.valueOf(value); }

    public final boolean compareAndSet(long expected, long fresh) {
        if (value != expected) {
            return false;
        }
        value = fresh;
        return true;
    }
}
