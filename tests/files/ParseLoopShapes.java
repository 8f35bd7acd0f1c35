// Loops with several back edges, a head that starts the method, handlers inside, and a synchronized callee that throws.
//@ exec: compiled
public class ParseLoopShapes {
    int total;

    synchronized int take(int k) {
        total += 12 / k;
        return total;
    }

    int test(int n, int[] a) {
        do {
            if (n % 3 == 0) n -= 2;
        } while (--n > 20);
        outer:
        while (n > 0) {
            while (a[n & 3] > n) {
                if (--n == 7) continue outer;
                if (n < 0) break outer;
            }
            if (n-- % 2 == 0) continue;
            try {
                a[0] = take(n & 3) & 15;
            } catch (ArithmeticException e) {
                a[1] ^= 3;
            }
        }
        return n + total;
    }

    public static void main(String[] args) {
        ParseLoopShapes it = new ParseLoopShapes();
        int[] a = {1, 9, 4, 12};
        long sum = 0;
        for (int i = 0; i < 3_000; i++) sum += it.test(i % 31, a);
        System.out.println(sum);
    }
}

//= ParseLoopShapes::test: compiled, nothing fired
//= exec: 13864440
