public class BinarySearch {
    static int test(int[] a, int key) {
        int lo = 0;
        int hi = a.length - 1;
        while (lo <= hi) {
            int mid = (lo + hi) >>> 1;
            if (a[mid] < key) {
                lo = mid + 1;
            } else if (a[mid] > key) {
                hi = mid - 1;
            } else {
                return mid;
            }
        }
        return -lo - 1;
    }

    public static void main(String[] args) {
        int[] a = {1, 3, 4, 7, 9, 12, 15, 18};
        long sum = 0;
        for (int i = 0; i < 20_000; i++) {
            sum += test(a, i % 20);
        }
        System.out.println(sum);
    }
}
