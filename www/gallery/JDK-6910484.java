// Rounds a depth down to a whole mark of 16 cm, and gives it in hands of 4 cm.
public class Gauge {
    static int test(int centimetres) {
        int mark = centimetres & -16;
        return mark / 4;
    }

    public static void main(String[] args) {
        int hands = 0;
        for (int i = 0; i < 10_000; i++) {
            hands += test(i % 100);
        }
        System.out.println(hands);
    }
}
