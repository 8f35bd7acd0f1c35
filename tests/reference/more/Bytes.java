public class Bytes {
    static int test(byte[] a) {
        int s = 0;
        for (int k = 0; k < a.length; k++) {
            s += a[k] & 0xff;
        }
        return s;
    }

    public static void main(String[] args) {
        byte[] a = new byte[50];
        a[2] = -3;
        long sum = 0;
        for (int i = 0; i < 20_000; i++) {
            sum += test(a);
        }
        System.out.println(sum);
    }
}
