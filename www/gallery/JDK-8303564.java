// Counts a ferry's takings. A party of more than four pays less, except on a holiday.
public class Ferry {
    static int holidays;
    int fare = 7;

    static int test(Ferry ferry, boolean holiday, int party) {
        if (holiday) {
            holidays++;
            party = 1;
        }
        int takings = 0;
        for (int trip = 0; trip < 100; trip++) {
            int fare = ferry.fare;
            takings += trip * (party > 4 ? fare - 2 : fare);
        }
        return takings;
    }

    public static void main(String[] args) {
        Ferry ferry = new Ferry();
        for (int i = 0; i < 3_000; i++) {
            test(ferry, i % 5 == 0, i % 11);
        }
    }
}
