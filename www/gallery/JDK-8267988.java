// Each rack holds pairs of a label and a count. Looks for a label in one place of every tenth rack.
public class Racks {
    static int test(int[][] racks, int place, int label) {
        int at = place & 6, count = 0;
        for (int i = 0; i < racks.length; i += 10) {
            int[] rack = racks[i];
            count = rack[at + 1];
            if (rack[at] == label) break;
        }
        return count;
    }

    public static void main(String[] args) {
        int[][] racks = new int[40][8];
        racks[20][2] = 1;
        for (int i = 0; i < 10_000; i++) {
            test(racks, i, 1);
        }
    }
}
