// Nested objects, an array and a lock all go. The late trap has to rebuild them, and lock the object again.
//@ count: Allocate AllocateArray Lock Unlock
//@ exec: compiled
public class EscapeRebuild {
    static class Inner { byte small; long wide; }
    static class Outer { final Inner inner = new Inner(); Object link; }

    static Outer leaked;

    static long test(int n, Object other) {
        Outer outer = new Outer();
        int[] pair = new int[2];
        outer.link = other;
        synchronized (outer) {
            for (int k = 0; k < n; k++) {
                outer.inner.small += 100;
                if (k % 2 == 0) outer.inner.wide += k; else pair[1] += outer.inner.small;
            }
            if (n == 9) leaked = outer;
        }
        return outer.inner.wide + pair[0] + pair[1] + (outer.link == outer ? 1 : 0);
    }

    public static void main(String[] args) {
        long sum = 0;
        for (int i = 0; i < 8_000; i++) sum += test(i % 6, args);
        sum += test(9, "link");
        System.out.println(sum + " " + leaked.inner.small + " " + leaked.inner.wide + " " + leaked.link);
    }
}

//= EscapeRebuild::test: compiled, nothing fired
//= count: 0 Allocate, 0 AllocateArray, 0 Lock, 0 Unlock
//= exec: -583882 -124 20 link
