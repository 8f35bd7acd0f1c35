public class AllocateInLoop {
    static class Pair {
        int a;
        int b;
    }

    static int test(int n) {
        int s = 0;
        for (int k = 0; k < n; k++) {
            Pair p = new Pair();
            p.a = k;
            p.b = s;
            s = p.a + p.b;
        }
        return s;
    }

    public static void main(String[] args) {
        long sum = 0;
        for (int i = 0; i < 20_000; i++) {
            sum += test(20);
        }
        System.out.println(sum);
    }
}
