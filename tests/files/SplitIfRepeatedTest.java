//@ rules: split-if dominated-test
//@ count: If
//@ exec: compiled
public class SplitIfRepeatedTest {
    static void note(int v) {
        seen += v;
    }

    static int seen;

    static int test(int a, boolean flag) {
        int r = a;
        if (flag) {
            if (a % 5 == 0) note(a);
            r = a * seen;
        }
        if (flag) r = r * r + 3 * a;
        return r;
    }

    public static void main(String[] args) {
        long sum = 0;
        for (int i = 0; i < 12_000; i++) {
            sum = sum * 31 + test(i, i % 3 == 0);
        }
        System.out.println(sum);
    }
}

//= SplitIfRepeatedTest::test: compiled, nothing fired
//= rules: split-if dominated-test
//= count: 2 If
//= exec: 2130443314794829992
