public class Sparse {
    static int test(int k) {
        int r = 1;
        switch (k) {
            case 3: r = 8;
            break;
            case 40: r += k;
            case 77: r *= 3;
            break;
            default: r = 0;
        }
        return r;
    }

    public static void main(String[] args) {
        long sum = 0;
        for (int i = 0; i < 20_000; i++) {
            sum += test(i % 80);
        }
        System.out.println(sum);
    }
}
