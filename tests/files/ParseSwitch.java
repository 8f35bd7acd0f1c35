// Frequent keys are tested first, keys that never came trap, and a case may be entered from several ranges.
//@ count: If CallStaticJava
public class ParseSwitch {
    static int test(int key, long wide) {
        int r = 0;
        switch (key) {
            case -3: r = 7; break;
            case 0: case 1: case 9: r = 1;
            case 2: r += 2; break;
            case 3: return (int) (wide >>> 3);
            case 100_000: r = -1; break;
            default: r = key;
        }
        switch (key & 3) {
            case 0: return r + 1;
            case 1: return r * 3;
            case 2: return -r;
        }
        return r;
    }

    public static void main(String[] args) {
        for (int i = 0; i < 10_000; i++) test(i % 11 - 1, i);
    }
}

//= ParseSwitch::test: compiled, nothing fired
//= count: 13 If, 2 CallStaticJava
