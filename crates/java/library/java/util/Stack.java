package java.util;

public class Stack<E> extends LinkedList<E> {
    public boolean empty() { return isEmpty(); }
    public E elementAt(int index) { return get(index); }

    public E push(E element) {
        add(element);
        return element;
    }

    public E peek() {
        if (isEmpty()) {
            throw new EmptyStackException();
        }
        return getLast();
    }

    public E pop() {
        peek();
        return removeLast();
    }
}
