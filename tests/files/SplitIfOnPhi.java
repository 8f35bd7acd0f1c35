//@ rules: split-if conditional-move
//@ exec: compiled
public class SplitIfOnPhi {
    static int left, right;

    static int test(int a) {
        int kind = a;
        if (a % 3 == 0) {
            left += a;
            kind = 1;
        }
        int mixed = kind * a;
        if (kind > 500) {
            right += mixed;
        }
        return mixed + left + right;
    }

    public static void main(String[] args) {
        long sum = 0;
        for (int i = 0; i < 12_000; i++) {
            sum = sum * 31 + test(i);
        }
        System.out.println(sum);
    }
}

//= SplitIfOnPhi::test: compiled, nothing fired
//= rules: split-if
//= exec: -8189820837083557095
