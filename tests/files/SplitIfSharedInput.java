// Split-if copies an address computation that does not depend on the merge. Its other users in the block must follow.
//@ rules: unswitch split-if
public class SplitIfSharedInput {
    static class Box {
        int v;
    }

    static int bonus = 3;

    static void test(boolean plain, int[] totals, Box box) {
        int[] parts = {0, 0, 0};
        int at = 2;
        while (true) {
            parts[at - 1] += box.v + (!plain ? bonus : 1);
            at += 1;
            if (!(at < 40)) break;
            totals[at] += box.v;
        }
    }
}

//= SplitIfSharedInput::test: compiled, nothing fired
//= note: There is no `main`, so the method is compiled with no profile.
//= rules: unswitch split-if
