public class Buoy {
    int x;
    int y;
    int drift;

    static Buoy test(int x, int y, int current) {
        Buoy scratch = new Buoy();
        scratch.x = x;
        Buoy placed = new Buoy();
        placed.x = scratch.x;
        placed.y = y;
        placed.drift = 100 / current;
        return placed;
    }

    public static void main(String[] args) {
        for (int i = 0; i < 20_000; i++) {
            test(i, 7, 1 + i % 3);
        }
    }
}
