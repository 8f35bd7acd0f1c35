import java.util.Random;

public class Numbers {
    static final double[] REALS = {
        0.0, -0.0, 1.0, -2.5, 0.001, 9.999e-4, 1e7, 9999999.0, 2e23, 1e23, 0.1 + 0.2, 2147483648.0, 1e19, 0.49999999999999994,
        Double.MIN_VALUE, Double.MAX_VALUE, Float.MIN_VALUE, Double.NaN, Double.NEGATIVE_INFINITY
    };
    static final long[] WHOLES = {0, -1, 7, 65, -129, Integer.MIN_VALUE, Long.MIN_VALUE, 0x123456789abcdefL};

    public static void main(String[] args) {
        for (double d : REALS) {
            float f = (float) d;
            System.out.println(d + " " + f + " " + (int) d + " " + (long) f + " " + (char) d / 1 + " " + d % 0.75 + " " + (d < 1)
                + " " + (f >= 1) + " " + Math.round(d) + " " + Math.round(f) + " " + Math.rint(d) + " " + Math.min(d, 0.0)
                + " " + Math.max(f, -0f) + " " + Math.abs(f) + " " + Math.sqrt(d) + " " + Math.ulp(d) + " " + Double.hashCode(d));
        }
        for (long a : WHOLES) {
            int i = (int) a;
            System.out.println(a / -1 + " " + i / -1 + " " + i % -1 + " " + (i << a) + " " + (a >>> i) + " " + (i >>> 1) + " "
                + (byte) a + " " + (short) a + " " + (float) a + " " + Long.toHexString(a) + " " + Integer.toString(i, 7) + " "
                + Integer.reverse(i) + " " + Long.numberOfLeadingZeros(a) + " " + Math.floorMod(a, 5) + " " + Math.floorDiv(i, -4)
                + " " + Integer.highestOneBit(i) + " " + Long.rotateLeft(a, 9) + " " + Long.divideUnsigned(a, 3));
        }
        System.out.printf("%5d|%-5d|%05d|%,d|%x|%08X|%+.2f|%10.3e|%s|%c|%b|%%|%.0f|%.1f%n", 1, 2, -3, 1234567L, -1, 255, 2.675,
            12345.678, null, 'c', true, 0.5, 0.04);
        Random random = new Random(7);
        System.out.println(random.nextInt(10) + " " + random.nextInt(16) + " " + random.nextDouble() + " " + random.nextGaussian());
        // Java 17 prints some numbers with more digits than they need.
        int[] hashes = new int[6];
        for (int n = 0; n < 1500; n++) {
            String[] texts = {
                "" + Float.intBitsToFloat(random.nextInt()), "" + Double.longBitsToDouble(random.nextLong()),
                "" + (float) (random.nextLong() >> n), "" + (double) (random.nextLong() >> n),
                "" + random.nextInt(100000) / 64f / random.nextInt(1000), "" + Math.pow(2, n - 1074)
            };
            for (int k = 0; k < 6; k++) {
                hashes[k] = hashes[k] * 31 + texts[k].hashCode();
            }
        }
        System.out.println(java.util.Arrays.toString(hashes));
    }
}
