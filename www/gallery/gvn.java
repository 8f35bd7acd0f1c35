public class Tide {
    static int test(int moon, int sun) {
        int spring = moon + sun;
        int again = sun + moon;
        int high = (spring + 2) + 5;
        return high * 8 - again;
    }

    public static void main(String[] args) {
        for (int i = 0; i < 20_000; i++) {
            test(i, i >> 3);
        }
    }
}
