public class Doubles {
    static long test(double[] a, double f) {
        double s = 0;
        for (int k = 0; k < a.length; k++) {
            s += a[k] * f;
        }
        return (long) s;
    }

    public static void main(String[] args) {
        double[] a = new double[20];
        a[2] = 1.5;
        long sum = 0;
        for (int i = 0; i < 20_000; i++) {
            sum += test(a, i);
        }
        System.out.println(sum);
    }
}
