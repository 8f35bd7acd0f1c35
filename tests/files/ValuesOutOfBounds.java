// A flat load has no control input, so it may run above a range check that then fails. Nothing uses its value there.
//@ seeds: 10
//@ exec: compiled
public class ValuesOutOfBounds {
    static value class Pair {
        int low;
        long high;
        Pair(int low) { this.low = low; high = 7L * low; }
    }

    static long test(Pair[] pairs, int at) {
        long sum = at < pairs.length ? pairs[at].high : pairs[0].low;
        for (int k = 0; k < at; k++) sum += pairs[k & 3].low;
        return sum;
    }

    public static void main(String[] args) {
        Pair[] pairs = {new Pair(1), new Pair(2), new Pair(3), new Pair(4)};
        long sum = 0;
        for (int i = 0; i < 12_000; i++) sum += test(pairs, i % 6);
        System.out.println(sum);
    }
}

//= ValuesOutOfBounds::test: compiled, nothing fired
//= seeds: none fires
//= exec: 206000
