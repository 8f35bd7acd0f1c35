public class SmallArray {
    static int test(int a, int b) {
        int[] pair = {a, b, 3};
        return pair[0] * pair[1] + pair[2] + pair.length;
    }

    public static void main(String[] args) {
        long sum = 0;
        for (int i = 0; i < 20_000; i++) {
            sum += test(i, 4);
        }
        System.out.println(sum);
    }
}
