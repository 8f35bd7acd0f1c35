// Values where references are needed: merges, Object[] that is really flat, ==, and a constructor with a branch.
//@ exec: compiled
public class ValuesAsReferences {
    static primitive class Count {
        int n;
        Count(int n) { this.n = n < 0 ? 0 : n; }
    }

    static value class Name {
        int id;
        Name(int id) { this.id = id; }
    }

    static int test(Object[] slots, Count[] counts, int k) {
        Count count = k % 2 == 0 ? counts[0] : new Count(k - 3);
        for (int i = 0; i < k; i++) count = new Count(count.n + i);
        slots[0] = count;
        Name name = k == 4 ? null : new Name(k);
        return ((Count) slots[0]).n + (slots[0] == (Object) counts[0] ? 100 : 0) + (name == null ? 0 : name.id);
    }

    public static void main(String[] args) {
        Count[] counts = {new Count(2)};
        Object[][] slots = {new Object[1], new Count[1]};
        long sum = 0;
        for (int i = 0; i < 8_000; i++) sum += test(slots[i / 7_900], counts, i % 6);
        System.out.println(sum);
    }
}

//= ValuesAsReferences::test: compiled, nothing fired
//= exec: 185390
