// An empty loop that may start beyond its limit is peeled before it is removed.
//@ rules: peel empty-loop
//@ count: CountedLoop Loop
//@ exec: compiled
class LoopEmptyUnguarded {
    static int test(int k, int n) {
        do {
            if (k == n) {}
            k += 3;
        } while (k < n);
        return k;
    }

    public static void main(String[] args) {
        long sum = 0;
        for (int i = 0; i < 20_000; i++) {
            sum = sum * 3 + test(i % 17, i % 40);
        }
        System.out.println(sum);
    }
}

//= LoopEmptyUnguarded::test: compiled, nothing fired
//= rules: peel empty-loop
//= count: 0 CountedLoop, 0 Loop
//= exec: -8432214708000149144
