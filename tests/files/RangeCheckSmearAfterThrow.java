// A range check of the method has thrown, so its traps keep only enough state to throw. None may be widened.
//@ flags: -XX:-UseLoopPredicate -XX:-RangeCheckElimination
//@ rules: range-check-smear
//@ exec: compiled
class RangeCheckSmearAfterThrow {
    static int[] spare = new int[20];

    static int test(int[] a, int k, int slot) {
        int sum = a[k] + a[k + 1] + a[k + 3];
        return sum + spare[slot];
    }

    public static void main(String[] args) {
        int[] a = {1, 2, 3, 4, 5, 6};
        int sum = 0;
        for (int i = 0; i < 20_000; i++) {
            try {
                sum += test(a, i % 3, i == 7 ? -1 : 0);
            } catch (ArrayIndexOutOfBoundsException e) {
                sum++;
            }
        }
        try {
            test(a, 4, 0);
        } catch (ArrayIndexOutOfBoundsException e) {
            System.out.println(sum + " " + e.getMessage());
        }
    }
}

//= RangeCheckSmearAfterThrow::test: compiled, nothing fired
//= rules:
//= exec: 199988 Index 7 out of bounds for length 6
