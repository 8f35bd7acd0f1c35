package java.util;

public class LinkedList<E> extends ArrayList<E> {
    public void addFirst(E element) { add(0, element); }
    public void addLast(E element) { add(element); }
    public E getFirst() { return get(0); }
    public E getLast() { return get(size() - 1); }
    public E removeFirst() { return remove(0); }
    public E removeLast() { return remove(size() - 1); }
}
