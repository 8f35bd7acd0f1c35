package java.util;

public interface Collection<E> extends Iterable<E> {
    int size();
    boolean add(E element);
    boolean remove(Object element);
    boolean contains(Object element);
    void clear();

    default boolean isEmpty() { return size() == 0; }

    default boolean addAll(Collection<? extends E> others) {
        boolean changed = false;
        for (E element : others) {
            changed |= add(element);
        }
        return changed;
    }
}
