public class Dense {
    static int test(int k) {
        switch (k) {
            case 0: return 5;
            case 1: return 9;
            case 2: return k * 11;
            case 3: return -4;
            default: return k;
        }
    }

    public static void main(String[] args) {
        long sum = 0;
        for (int i = 0; i < 20_000; i++) {
            sum += test(i % 6);
        }
        System.out.println(sum);
    }
}
