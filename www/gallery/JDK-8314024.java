// Loads crates, with four lashings each, until the ship lies too deep.
public class Cargo {
    static int lashings, logged;
    int draught = 3;

    static int test(Cargo ship, int crates, int ballast) {
        int crate = 0;
        for (; crate < crates; crate++) {
            for (int corner = 0; corner < 4; corner++) lashings++;
            int empty = ship.draught + ballast;
            if (crate > 5000) logged = empty;
            if (ship.draught + crate + ballast > 900) break;
        }
        return crate;
    }

    public static void main(String[] args) {
        Cargo ship = new Cargo();
        for (int i = 0; i < 2_000; i++) {
            test(ship, 100, i % 8);
        }
    }
}
