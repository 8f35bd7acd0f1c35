public class DoWhile {
    static int test(int n) {
        int s = 0;
        int k = 0;
        do {
            s ^= k * 7;
            k++;
        } while (k < n);
        return s;
    }

    public static void main(String[] args) {
        long sum = 0;
        for (int i = 0; i < 20_000; i++) {
            sum += test(10 + i % 30);
        }
        System.out.println(sum);
    }
}
