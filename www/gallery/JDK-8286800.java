// A toll booth. Lorries pass a row of checks; cars pay at once.
public class Toll {
    static int heavy, sealed, takings;

    static int test(boolean lorry, int load, int axles) {
        if (lorry) {
            if (load > 10) heavy++;
            if (load > 20) sealed++;
            return load / axles;
        }
        takings = load ^ axles;
        for (int coin = 1; coin < load; coin *= 2) {
            takings += coin;
        }
        return 0;
    }

    public static void main(String[] args) {
        for (int i = 0; i < 20_000; i++) {
            test(i % 3 == 0, i % 40, 2 + i % 3);
        }
    }
}
