//@ rules: sink-out-of-loop
//@ exec: compiled
public class SinkToLoopExits {
    static int first, second;

    static int test(int x, int stop) {
        for (int k = 0; k < 100; k++) {
            x = x * 2 + 1;
            int costly = x * x;
            if (x % 7 == stop) {
                first = costly;
                break;
            }
            if (x > 300) {
                second = costly;
                break;
            }
        }
        return first - second;
    }

    public static void main(String[] args) {
        long sum = 0;
        for (int i = 0; i < 12_000; i++) {
            sum = sum * 31 + test(i % 50 + 1, i % 7);
        }
        System.out.println(sum);
    }
}

//= SinkToLoopExits::test: compiled, nothing fired
//= rules: sink-out-of-loop
//= exec: -649928794469622961
