public class Knots {
    static int test(int rope) {
        for (int turn = 0; turn < 5; turn++) {
            rope = (rope ^ turn) * 37;
        }
        return rope;
    }

    public static void main(String[] args) {
        for (int i = 0; i < 20_000; i++) {
            test(i);
        }
    }
}
