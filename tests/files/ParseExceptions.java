// Hot implicit exceptions, a throw out of an inlined callee, a throwing call, and a finally on every path.
//@ count: CreateEx Rethrow SubTypeCheck
//@ exec: compiled
public class ParseExceptions {
    static class Oops extends RuntimeException {}

    static int finished;

    static int pick(int[] a, int k) {
        if (k == 5) throw new Oops();
        return a[k];
    }

    @interface DontInline {}

    @DontInline
    static void far(int k) {
        if (k == 2) throw new IllegalStateException();
    }

    static int test(int[] a, int k, Object o) {
        try {
            far(k);
            return pick(a, k) / k + ((String) o).length();
        } catch (ArrayIndexOutOfBoundsException | NullPointerException e) {
            return -1;
        } catch (Oops e) {
            return -2;
        } catch (ArithmeticException e) {
            return -3;
        } finally {
            finished++;
        }
    }

    public static void main(String[] args) {
        int[] a = {4, 8, 15, 16};
        long sum = 0;
        for (int i = 0; i < 8_000; i++) {
            try {
                sum += test(i % 13 == 0 ? null : a, i % 7, i % 17 == 0 ? a : "abc");
            } catch (ClassCastException | IllegalStateException e) {
                sum += 100;
            }
        }
        System.out.println(sum + " " + finished);
    }
}

//= ParseExceptions::test: compiled, nothing fired
//= count: 3 CreateEx, 1 Rethrow, 9 SubTypeCheck
//= exec: 137659 8000
