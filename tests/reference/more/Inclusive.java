public class Inclusive {
    static int test(int from, int to) {
        int s = 0;
        for (int k = from; k <= to; k++) {
            s += k * k;
        }
        return s;
    }

    public static void main(String[] args) {
        long sum = 0;
        for (int i = 0; i < 20_000; i++) {
            sum += test(i & 7, 40);
        }
        System.out.println(sum);
    }
}
