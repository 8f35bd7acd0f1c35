public class Log {
    int depth;
    int heading;

    static int test(Log log, int sounding) {
        log.depth = sounding;
        log.heading = 90;
        int seen = log.depth;
        log.depth = seen + 1;
        return seen;
    }

    public static void main(String[] args) {
        Log log = new Log();
        for (int i = 0; i < 20_000; i++) {
            test(log, i);
        }
    }
}
