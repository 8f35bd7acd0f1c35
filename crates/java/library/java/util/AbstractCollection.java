package java.util;

public abstract class AbstractCollection<E> implements Collection<E> {
    public String toString() {
        StringBuilder text = new StringBuilder("[");
        String separator = "";
        for (E element : this) {
            text.append(separator).append(element);
            separator = ", ";
        }
        return text.append(']').toString();
    }
}
