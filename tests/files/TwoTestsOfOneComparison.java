//@ rules: region-merge-tests if-fuse-bounds
//@ exec: compiled
public class TwoTestsOfOneComparison {
    static int test(int a, int b, int[] table) {
        int order = a < b ? 4 : a == b ? 4 : 9;
        if (a >= 0 && a < table.length) {
            order += table[a];
        }
        return order;
    }

    public static void main(String[] args) {
        int[] table = {1, 2, 3, 4, 5};
        long sum = 0;
        for (int i = 0; i < 20_000; i++) {
            sum += test(i < 19_000 ? i % 5 : i % 9 - 2, i % 3, table);
        }
        System.out.println(sum);
    }
}

//= TwoTestsOfOneComparison::test: compiled, nothing fired
//= rules: if-fuse-bounds region-merge-tests
//= exec: 198995
