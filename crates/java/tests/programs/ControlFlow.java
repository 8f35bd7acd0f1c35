public class ControlFlow {
    enum Colour { RED, GREEN, BLUE }

    static int counter;

    static int loops(int n, int[] values, long[][] grid) {
        int sum = 0;
        outer:
        for (int i = 0, j = n; i < j; i++, j--) {
            int square = i * i;
            for (int k = 0; ; k++) {
                if (k > i) continue outer;
                if (square > 50) break outer;
                if (k % 2 == 0) { int half = k / 2; sum += half; } else if (k == 3) break; else continue;
            }
        }
        while (n-- > 0) {
            if (n == 4) { sum++; } else { int unused; }
        }
        if (n > 0) {
            int limit = n;
            for (int i = 0; i < limit; i++) sum--;
        } else {
            sum++;
        }
        do { if (sum > 100) continue; sum *= 2; } while (sum < 20 && sum > 0);
        for (int value : values) sum += value;
        for (var row : grid) for (double cell : row) sum -= cell;
        block: { if (sum == 1) break block; sum++; }
        while (true) { if (++sum > 3) return sum; }
    }

    static int switches(int key, char c) {
        switch (key) { case 1: key++; case 2: case 3: key--; break; default: int late; case 5: late = 2; key += late; }
        switch (key) { case -1000: return 1; case 1000: { int x = key; key = x; } }
        switch (key) { }
        switch (key) { default: key++; }
        switch (c) { case 'a', 'b' -> key++; case 'c' -> { key--; } default -> counter++; }
        return key + switch (key) {
            case 0, 1 -> 10;
            case 2 -> throw new IllegalStateException();
            default -> {
                int doubled = key * 2;
                yield doubled;
            }
        };
    }

    static int named(String name, Colour colour) {
        int result = 0;
        switch (name) {
            case "Aa": result++;
            case "BB": result++; break;
            case "other": return -1;
            default: result = 7;
        }
        switch (colour) {
            case BLUE: result += 10; break;
            case RED: result += 20;
        }
        return result + switch (colour) { case RED -> 1; case GREEN -> 2; case BLUE -> 3; };
    }

    static long guarded(int n, Object lock) {
        for (int i = 0; i < n; i++) {
            try {
                synchronized (lock) {
                    if (i == 1) continue;
                    if (i == 7) return 100 / (n - 8);
                }
                if (i == 9) break;
            } catch (ArithmeticException | NullPointerException e) {
                counter--;
            } catch (RuntimeException e) {
                throw e;
            } finally {
                counter++;
            }
        }
        try { try { return 10 / n; } finally { counter += 2; } } catch (Exception e) { }
        try { } finally { counter++; }
        try { counter /= n; } finally { return counter; }
    }

    static int idleCases(int n) {
        switch (n) { case -1: n++; case 1: break; default: break; }
        switch (n) { case 2: break; case 3: break; case 4: break; }
        return n;
    }

    static int asserted(Object o) {
        assert o != null : "null";
        assert counter >= 0;
        if (false) counter++;
        if (true) counter--; else counter++;
        return counter;
    }

    public static void main(String[] args) {
        System.out.println(loops(9, new int[] {1, 2}, new long[2][3]) + " " + switches(3, 'c') + " " + switches(5, 'z'));
        System.out.println(named("Aa", Colour.RED) + " " + named("BB", Colour.BLUE) + " " + named("", Colour.GREEN));
        System.out.println(guarded(8, "") + " " + guarded(0, null) + " " + guarded(3, null) + " " + asserted(null));
    }
}
