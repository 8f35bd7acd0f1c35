public class Search {
    static int test(int[] a, int key) {
        for (int k = 0; k < a.length; k++) {
            if (a[k] == key) {
                return k;
            }
        }
        return -1;
    }

    public static void main(String[] args) {
        int[] a = new int[40];
        a[3] = 7;
        long sum = 0;
        for (int i = 0; i < 20_000; i++) {
            sum += test(a, i % 9);
        }
        System.out.println(sum);
    }
}
