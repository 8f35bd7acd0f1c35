public class Swap {
    static class Cell {
        int x = 1;
        int y = 2;
    }

    static int test(Cell a, Cell b) {
        int t = a.x;
        a.x = b.x;
        b.x = t;
        a.y += b.y;
        return a.x + a.y;
    }

    public static void main(String[] args) {
        Cell a = new Cell();
        Cell b = new Cell();
        long sum = 0;
        for (int i = 0; i < 20_000; i++) {
            sum += test(a, b);
        }
        System.out.println(sum);
    }
}
