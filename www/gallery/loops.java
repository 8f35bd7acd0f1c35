public class Haul {
    static int test(int[] crates, int count) {
        int weight = 0;
        for (int i = 0; i < count; i++) {
            weight += crates[i];
        }
        return weight;
    }

    public static void main(String[] args) {
        int[] crates = new int[50];
        for (int i = 0; i < 20_000; i++) {
            test(crates, 50);
        }
    }
}
