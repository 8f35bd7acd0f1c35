// Rowers leave a boat in pairs, and those who stay share the load. The last pair never shares it among none.
public class Rowers {
    static int share, strokes;

    static void test(int distance) {
        for (int rowers = 8; rowers > 1; rowers -= 2) {
            share = 600 / rowers;
            for (int left = distance; left > 0; left >>= 1) strokes++;
        }
    }

    public static void main(String[] args) {
        for (int i = 0; i < 2_000; i++) {
            test(20);
        }
        System.out.println(share);
    }
}
