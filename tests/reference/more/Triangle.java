public class Triangle {
    static int test(int n) {
        int s = 0;
        for (int r = 0; r < n; r++) {
            for (int c = 0; c < r; c++) {
                s += r * c;
            }
        }
        return s;
    }

    public static void main(String[] args) {
        long sum = 0;
        for (int i = 0; i < 20_000; i++) {
            sum += test(9);
        }
        System.out.println(sum);
    }
}
