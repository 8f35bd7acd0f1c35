//@ rules: counted-loop parallel-iv
//@ count: CountedLoop
//@ exec: compiled
public class LoopParallelCounter {
    static int test(int n, int other) {
        for (int k = 0; k < n; k += 2) other += 6;
        return other;
    }

    public static void main(String[] args) {
        long sum = 0;
        for (int i = 0; i < 12_000; i++) {
            sum = sum * 31 + test(i % 20, i);
        }
        System.out.println(sum);
    }
}

//= LoopParallelCounter::test: compiled, nothing fired
//= rules: counted-loop parallel-iv
//= count: 0 CountedLoop
//= exec: 4622354705328697872
