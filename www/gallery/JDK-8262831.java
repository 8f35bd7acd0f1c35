// Weighs the first crate again and again, and keeps a spare on a pallet of its own.
public class Depot {
    static primitive class Crate {
        int weight = 2;
    }

    int total;
    Crate last;
    Crate spare;

    void test(Crate[] stack) {
        for (int round = 0; round < 10; round++) {
            for (int pass = 0; pass < 2; pass++) {
                total += stack[0].weight;
            }
            Crate[] pallet = {new Crate()};
            last = stack[0];
            pallet[0] = spare;
        }
    }

    public static void main(String[] args) {
        Depot depot = new Depot();
        Crate[] stack = {new Crate()};
        for (int i = 0; i < 5_000; i++) {
            depot.test(stack);
        }
    }
}
