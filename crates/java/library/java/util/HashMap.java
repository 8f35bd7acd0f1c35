package java.util;

/** Look-up only: with no views, no program can come to depend on an order. */
public class HashMap<K, V> implements Map<K, V> {
    private static class Link {
        Object key;
        Object value;
        Link next;
    }

    private Link[] buckets = new Link[16];
    private int size;

    public HashMap() {}
    public HashMap(int capacity) {}

    private int bucket(Object key) { return Objects.hashCode(key) * 0x9E3779B9 >>> Integer.numberOfLeadingZeros(buckets.length - 1); }

    private Link find(Object key) {
        Link link = buckets[bucket(key)];
        while (link != null && !Objects.equals(key, link.key)) {
            link = link.next;
        }
        return link;
    }

    private void insert(Link link) {
        int bucket = bucket(link.key);
        link.next = buckets[bucket];
        buckets[bucket] = link;
    }

    private void grow() {
        Link[] old = buckets;
        buckets = new Link[2 * old.length];
        for (Link link : old) {
            while (link != null) {
                Link next = link.next;
                insert(link);
                link = next;
            }
        }
    }

    public int size() { return size; }
    public boolean containsKey(Object key) { return find(key) != null; }

    public V get(Object key) {
        Link link = find(key);
        return link == null ? null : (V) link.value;
    }

    public V put(K key, V value) {
        Link link = find(key);
        if (link == null) {
            if (++size > buckets.length) {
                grow();
            }
            link = new Link();
            link.key = key;
            insert(link);
        }
        V old = (V) link.value;
        link.value = value;
        return old;
    }

    public V remove(Object key) {
        Link found = find(key);
        if (found == null) {
            return null;
        }
        int bucket = bucket(key);
        if (buckets[bucket] == found) {
            buckets[bucket] = found.next;
        }
        for (Link link = buckets[bucket]; link != null; link = link.next) {
            if (link.next == found) {
                link.next = found.next;
            }
        }
        size--;
        return (V) found.value;
    }

    public void clear() {
        buckets = new Link[16];
        size = 0;
    }
}
