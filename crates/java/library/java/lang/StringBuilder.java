package java.lang;

public final class StringBuilder implements CharSequence {
    private char[] value = new char[16];
    private int count;

    public StringBuilder() {}
    public StringBuilder(int capacity) { value = new char[capacity]; }
    public StringBuilder(String text) { append(text); }

    public void ensureCapacity(int capacity) {
        if (capacity > value.length) {
            char[] larger = new char[Math.max(capacity, 2 * value.length + 2)];
            System.arraycopy(value, 0, larger, 0, count);
            value = larger;
        }
    }

    public StringBuilder append(char c) {
        ensureCapacity(count + 1);
        value[count++] = c;
        return this;
    }

    public StringBuilder append(String text) { return insert(count, text); }
    public StringBuilder append(boolean value) { return append(String.valueOf(value)); }
    public StringBuilder append(int value) { return append(String.valueOf(value)); }
    public StringBuilder append(long value) { return append(String.valueOf(value)); }
    public StringBuilder append(float value) { return append(String.valueOf(value)); }
    public StringBuilder append(double value) { return append(String.valueOf(value)); }
    public StringBuilder append(char[] value) { return append(String.valueOf(value)); }
    public StringBuilder append(Object value) { return append(String.valueOf(value)); }
    public StringBuilder append(char[] chars, int offset, int length) { return append(new String(chars, offset, length)); }

    public StringBuilder insert(int at, String text) {
        if (text == null) {
            text = "null";
        }
        String.checkRange(at, count, count);
        int added = text.length();
        ensureCapacity(count + added);
        System.arraycopy(value, at, value, at + added, count - at);
        text.getChars(0, added, value, at);
        count += added;
        return this;
    }

    public StringBuilder insert(int at, char value) { return insert(at, String.valueOf(value)); }
    public StringBuilder insert(int at, int value) { return insert(at, String.valueOf(value)); }
    public StringBuilder insert(int at, long value) { return insert(at, String.valueOf(value)); }
    public StringBuilder insert(int at, Object value) { return insert(at, String.valueOf(value)); }

    public StringBuilder delete(int from, int to) {
        to = Math.min(to, count);
        String.checkRange(from, to, count);
        System.arraycopy(value, to, value, from, count - to);
        count -= to - from;
        return this;
    }

    public StringBuilder deleteCharAt(int index) { return delete(String.checkIndex(index, count), index + 1); }
    public StringBuilder replace(int from, int to, String text) { return delete(from, to).insert(from, text); }

    public StringBuilder reverse() {
        for (int low = 0, high = count - 1; low < high; low++, high--) {
            char c = value[low];
            value[low] = value[high];
            value[high] = c;
        }
        return this;
    }

    public void setLength(int length) {
        String.checkRange(0, length, Integer.MAX_VALUE);
        while (count < length) {
            append((char) 0);
        }
        count = length;
    }

    public int length() { return count; }
    public boolean isEmpty() { return count == 0; }
    public char charAt(int index) { return value[String.checkIndex(index, count)]; }
    public void setCharAt(int index, char c) { value[String.checkIndex(index, count)] = c; }
    public int indexOf(String text) { return toString().indexOf(text); }
    public String substring(int from) { return toString().substring(from); }
    public String substring(int from, int to) { return toString().substring(from, to); }
    public String toString() { return new String(value, 0, count); }
}
