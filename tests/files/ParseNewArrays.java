// Lengths that may be negative, small arrays of arrays made inline, and larger ones made by the VM.
//@ count: AllocateArray
//@ exec: compiled
public class ParseNewArrays {
    static Object kept;

    static int test(int n) {
        byte[] bytes = new byte[n];
        long[][] small = new long[2][n];
        String[][][] large = new String[n][3][];
        kept = small;
        if (n > 1) large[1][2] = new String[] {"a"};
        return bytes.length + small[1].length + (n > 1 ? large[1][2].length : 0);
    }

    public static void main(String[] args) {
        long sum = 0;
        for (int i = 0; i < 8_000; i++) sum += test(i % 4);
        try {
            test(-1);
        } catch (NegativeArraySizeException e) {
            sum = -sum;
        }
        System.out.println(sum);
    }
}

//= ParseNewArrays::test: compiled, nothing fired
//= count: 5 AllocateArray
//= exec: -28000
