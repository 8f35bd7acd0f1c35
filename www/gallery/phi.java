public class Fork {
    static int rough;

    static int test(int wind, int speed) {
        int limit = 12;
        if (wind > 6) {
            rough++;
            speed = speed - 4;
        }
        if (limit < 10) {
            return 0;
        }
        return speed;
    }

    public static void main(String[] args) {
        for (int i = 0; i < 20_000; i++) {
            test(i % 10, i);
        }
    }
}
