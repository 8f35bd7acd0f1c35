// The loop reads one long of each row. Only its exits need another, whose address is sunk to them.
//@ bug: JDK-8267988
//@ flags: -XX:LoopUnrollLimit=0
//@ fixed
public class SinkHalfAnAddress {
    static long found;

    static void test(long[][] rows, byte column, int stop) {
        int at = column & 3;
        for (int row = rows.length - 1; row >= 0; row--) {
            long[] cells = rows[row];
            long third = cells[at + 2];
            if (cells[at] < 0) {
                found = third;
                return;
            }
            if (row * row == stop) {
                found = third * 3;
                return;
            }
        }
    }

    public static void main(String[] args) {
        long[][] rows = new long[9][6];
        rows[4][1] = -1;
        for (int i = 0; i < 8_000; i++) test(rows, (byte) i, i % 7);
    }
}

//= SinkHalfAnAddress::test: assert fired: Base pointers must match
//= fixed: SinkHalfAnAddress::test: compiled, nothing fired
