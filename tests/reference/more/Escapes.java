public class Escapes {
    static class Node {
        Node next;
        int value;
        Node(Node next, int value) {
            this.next = next;
            this.value = value;
        }
    }

    static Node head;
    static int test(int v) {
        head = new Node(v % 2 == 0 ? head : null, v);
        return head.value;
    }

    public static void main(String[] args) {
        long sum = 0;
        for (int i = 0; i < 20_000; i++) {
            sum += test(i);
        }
        System.out.println(sum);
    }
}
