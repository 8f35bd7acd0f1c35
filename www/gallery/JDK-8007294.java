// Two tide marks. One is read, and then the first is painted anew.
public class Marks {
    static int[] board;

    static int test(int day, int low, int high) {
        int[] marks = new int[2];
        marks[0] = low;
        int seen = marks[day & 1];
        marks[0] = high;
        board = marks;
        return seen;
    }

    public static void main(String[] args) {
        int seen = 0;
        for (int day = 1; day <= 10_000; day++) {
            seen = test(day, 3, 8);
        }
        System.out.println(seen);
    }
}
