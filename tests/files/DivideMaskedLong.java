// A long, and a negative divisor that is known only once a loop has gone, so that IGVN applies the rule.
//@ bug: JDK-6910484
//@ fixed
public class DivideMaskedLong {
    static long test(long stamp) {
        long divisor = -2;
        for (int i = 0; i < 1; i++) divisor *= 4;
        return (stamp & -4096L) / divisor;
    }

    public static void main(String[] args) {
        for (int i = 0; i < 8_000; i++) test(7919L * i - 30_000_000);
    }
}

//= DivideMaskedLong::test: wrong result: wrong result after div-by-constant
//= fixed: DivideMaskedLong::test: compiled, nothing fired
