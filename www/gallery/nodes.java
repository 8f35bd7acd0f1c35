public class Fare {
    static int test(int stops, int perStop) {
        int base = 3;
        int ride = stops * perStop;
        return ride + base;
    }

    public static void main(String[] args) {
        for (int i = 0; i < 20_000; i++) {
            test(i % 9, 2);
        }
    }
}
