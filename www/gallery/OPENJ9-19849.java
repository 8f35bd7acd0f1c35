// With the bug on, a debug build of OpenJ9 stops at an allocation that
// needs many registers. Release builds were unharmed.
public class Buffers {
    static int test(int n) {
        int[] small = new int[4];
        int[] large = new int[100];
        int[] sized = new int[n];
        return small[1] + large[2] + sized.length;
    }

    public static void main(String[] args) {
        int total = 0;
        for (int i = 0; i < 20_000; i++) {
            total += test(i % 8);
        }
        System.out.println(total);
    }
}
