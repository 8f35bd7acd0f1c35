// Waits up to three times for a berth to come free, then takes it.
public class Harbour {
    static class Boat {}

    static Boat[] berths = new Boat[4];

    static void test(int berth, Boat boat, Boat[] waiting, boolean windy, boolean dark, Object gate) {
        Boat[] quay = berths;
        int turn = 0;
        while (true) {
            synchronized (gate) {}
            if (quay[berth] == null) {
                break;
            }
            waiting[turn] = boat;
            if (++turn >= 3) {
                return;
            }
        }
        if (windy) {
            if (dark) {}
        }
        quay[berth] = boat;
    }

    public static void main(String[] args) {
        Boat boat = new Boat();
        Object gate = new Object();
        for (int day = 0; day < 20_000; day++) {
            berths[3] = day % 4 == 3 ? boat : null;
            test(3, boat, berths, day % 4 < 2, day % 4 == 0, gate);
        }
    }
}
