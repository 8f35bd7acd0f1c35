public class Nets {
    static int test(int[] catches, int net) {
        int before = catches[net];
        catches[net] = 0;
        return before;
    }

    public static void main(String[] args) {
        int[] catches = new int[8];
        for (int i = 0; i < 20_000; i++) {
            test(catches, i % 8);
        }
    }
}
