//@ rules: store-after-loop
//@ exec: compiled
public class StoreAfterLoop {
    static int last;

    static int test(int n) {
        int s = 0;
        int k = 0;
        do {
            s = s * 3 + k;
            last = s;
        } while (++k < n);
        return s;
    }

    public static void main(String[] args) {
        long sum = 0;
        for (int i = 0; i < 12_000; i++) {
            sum = sum * 31 + test(i % 40) + last;
        }
        System.out.println(sum);
    }
}

//= StoreAfterLoop::test: compiled, nothing fired
//= rules: store-after-loop
//= exec: 688246462567502656
