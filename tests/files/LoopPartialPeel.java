// The counter is tested in the middle. Rotation makes the loop counted, and `last` leaves it by both exits.
//@ rules: partial-peel counted-loop pre-main-post
//@ exec: compiled
class LoopPartialPeel {
    static int large;

    static int test(int[] a, int n) {
        int k = 0;
        int last;
        while (true) {
            last = a[k & 7];
            if (last > 6) {
                large++;
            }
            if (++k >= n) {
                break;
            }
            if (last == 5) {
                break;
            }
        }
        return last * 100 + k;
    }

    public static void main(String[] args) {
        int[] a = {1, 2, 3, 4, 0, 6, 7, 8};
        long sum = 0;
        for (int i = 0; i < 20_000; i++) {
            a[4] = i % 9;
            sum += test(a, i % 30);
        }
        System.out.println(sum + " " + large);
    }
}

//= LoopPartialPeel::test: compiled, nothing fired
//= rules: partial-peel counted-loop pre-main-post
//= exec: 8421682 59090
