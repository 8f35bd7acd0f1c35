// Counts the seats past the tenth in a theatre whose rows grow longer, and adds those in the boxes.
public class Theatre {
    static int[] boxes = new int[64];

    static int test() {
        int seats = 0;
        for (int row = 3; row < 40; row++) {
            for (long seat = 1; seat < row; seat++) {
                if (seat > 10) seats++;
            }
        }
        for (int box : boxes) seats += box;
        return seats;
    }

    public static void main(String[] args) {
        int seats = 0;
        for (int i = 0; i < 1000; i++) seats = test();
        System.out.println(seats);
    }
}
