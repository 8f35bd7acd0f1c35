public class Narrowing {
    static short s;
    static byte b;
    static char c;
    static int test(int v) {
        s = (short) v;
        b = (byte) (v >> 2);
        c = (char) v;
        return s + b + c;
    }

    public static void main(String[] args) {
        long sum = 0;
        for (int i = 0; i < 20_000; i++) {
            sum += test(i * 13);
        }
        System.out.println(sum);
    }
}
