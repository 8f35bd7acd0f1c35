// A load stays behind when its range check is dominated. It must not then follow the test above it further up.
//@ flags: -XX:-UseLoopPredicate
//@ seeds: 40
public class LoadStaysBelowItsCheck {
    static class Box {
        int v;
    }

    static Box[] boxes = new Box[64];

    static void test(int n, int[] a, Box box) {
        int y = 1;
        for (int k = a.length; k >= 0; k -= 1) {
            int[] pair = {k >= y ? k : box.v, 0};
            y += pair[n & 1];
            y += box.v;
            boxes[n].v = 0;
        }
    }
}

//= LoadStaysBelowItsCheck::test: compiled, nothing fired
//= note: There is no `main`, so the method is compiled with no profile.
//= seeds: none fires
