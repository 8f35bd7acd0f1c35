public class RealCall {
    static int big(int x) {
        int s = 0;
        for (int k = 0; k < 3; k++) {
            s += x / (k + 1) + x % (k + 2);
        }
        return s;
    }

    static int test(int x) {
        return x % 300 == 0 ? big(x) : x;
    }

    public static void main(String[] args) {
        long sum = 0;
        for (int i = 0; i < 20_000; i++) {
            sum += test(i);
        }
        System.out.println(sum);
    }
}
