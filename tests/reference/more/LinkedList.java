public class LinkedList {
    static class Link {
        int value = 3;
        Link next;
    }

    static int test(Link head) {
        int s = 0;
        for (Link at = head; at != null; at = at.next) {
            s += at.value;
        }
        return s;
    }

    public static void main(String[] args) {
        Link head = new Link();
        head.next = new Link();
        head.next.next = new Link();
        long sum = 0;
        for (int i = 0; i < 20_000; i++) {
            sum += test(head);
        }
        System.out.println(sum);
    }
}
