// With an ordinary class the array's load has a control input, so the capture walk never asks for its address.
//@ bug: JDK-8262831
//@ seeds: 30
public class CaptureSkipsPinnedLoad {
    static class Crate {
        int weight;
        Crate() { weight = 2; }
    }

    int total;
    Crate last = new Crate();
    Crate spare = new Crate();

    void test(Crate[] stack) {
        for (int round = 0; round < 10; round++) {
            for (int pass = 0; pass < 10; pass++) total = 6;
            for (int pass = 0; pass < 2; pass++) total += stack[0].weight;
            Crate[] pallet = {new Crate()};
            last = stack[0];
            pallet[0] = spare;
        }
    }

    public static void main(String[] args) {
        CaptureSkipsPinnedLoad depot = new CaptureSkipsPinnedLoad();
        Crate[] stack = {new Crate()};
        for (int i = 0; i < 1_000; i++) depot.test(stack);
    }
}

//= CaptureSkipsPinnedLoad::test: compiled, nothing fired
//= seeds: none fires
