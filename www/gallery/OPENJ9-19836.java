// With the bug on, a debug build of OpenJ9 stops at the first reference
// that a method loads from an object. Release builds were unharmed.
public class Chain {
    int weight;
    Chain next;

    static int test(Chain link) {
        int own = link.weight;    // an iloadi: no trouble
        Chain next = link.next;   // an aloadi
        return own + next.weight * link.weight;
    }

    public static void main(String[] args) {
        Chain first = new Chain();
        first.weight = 3;
        first.next = new Chain();
        first.next.weight = 4;
        int total = 0;
        for (int i = 0; i < 20_000; i++) {
            total += test(first);
        }
        System.out.println(total);
    }
}
