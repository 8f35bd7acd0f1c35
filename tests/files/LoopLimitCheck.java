//@ rules: counted-loop
//@ exec: compiled
public class LoopLimitCheck {
    static int test(int from, int to) {
        int trips = 0;
        for (int k = from; k < to; k += 4) {
            if (k < 0) return -trips;
            trips = trips * 2 + 1;
        }
        return trips;
    }

    public static void main(String[] args) {
        long sum = 0;
        for (int i = 0; i < 12_000; i++) {
            sum = sum * 31 + test(i < 11_990 ? 0 : Integer.MAX_VALUE - 9, i < 11_990 ? i % 30 : Integer.MAX_VALUE);
        }
        System.out.println(sum);
    }
}

//= LoopLimitCheck::test: compiled, nothing fired
//= rules: counted-loop
//= exec: -5601631592709829680
