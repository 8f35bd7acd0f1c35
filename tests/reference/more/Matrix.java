public class Matrix {
    static int test(int[][] m) {
        int s = 0;
        for (int r = 0; r < m.length; r++) {
            for (int c = 0; c < m[r].length; c++) {
                s += m[r][c];
            }
        }
        return s;
    }

    public static void main(String[] args) {
        int[][] m = new int[4][12];
        m[1][2] = 3;
        long sum = 0;
        for (int i = 0; i < 20_000; i++) {
            sum += test(m);
        }
        System.out.println(sum);
    }
}
