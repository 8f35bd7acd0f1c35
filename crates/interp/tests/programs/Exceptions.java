public class Exceptions {
    static class Link {
        Link next;
        long weight;
        Link[] others = new Link[2];

        Link none(String why, int[] where) { return null; }
    }

    static class Broken {
        static int value = 1 / Exceptions.zero;
    }

    static int zero;
    static Link shared;
    static int depth;

    static void dive() {
        depth++;
        dive();
    }

    static void fail(int kind, int[] missing, Object text) throws Exception {
        Link link = new Link();
        int[] four = new int[4];
        Object[] texts = new String[1];
        switch (kind) {
            case 0: four[4] = 1; break;
            case 1: zero = four[-1]; break;
            case 2: zero = 1 % zero; break;
            case 3: link.weight /= zero; break;
            case 4: four = new int[-3]; break;
            case 5: texts = new Object[2][-1]; break;
            case 6: texts[0] = link; break;
            case 7: link = (Link) text; break;
            case 8: text = (Integer) text; break;
            case 9: missing[kind > 2 ? 1 : 0] = 1; break;
            case 10: zero = missing.length; break;
            case 11: link.next.weight = 4; break;
            case 12: link.others[1].next.none("", four); break;
            case 13: link.none("", four).weight++; break;
            case 14: synchronized (shared) { break; }
            case 15: throw null;
            case 16: System.arraycopy(four, 1, four, 0, 4); break;
            case 17: System.arraycopy(four, 0, texts, 0, 1); break;
            case 18: System.arraycopy(four, -1, four, 0, 1); break;
            case 19: Integer.parseInt("12x"); break;
            case 20: Math.addExact(Long.MAX_VALUE, 1); break;
            case 21: zero = Broken.value; break;
            case 22: zero = Broken.value; break;
            case 23: dive(); break;
            case 24: text.notify(); break;
            case 25: "abc".charAt(3); break;
            default: throw new IllegalStateException("outer", new Error("inner"));
        }
    }

    static synchronized int unwinds() {
        try {
            try {
                return 1 / zero;
            } finally {
                System.out.println("finally");
            }
        } catch (ArithmeticException e) {
            return -1;
        }
    }

    public static void main(String[] args) {
        for (int kind = 0; kind <= 26; kind++) {
            try {
                fail(kind, null, "text");
            } catch (Throwable e) {
                System.out.println(kind + " " + e + (kind == 21 || kind == 26 ? " from " + e.getCause() : ""));
            }
        }
        System.out.println(depth > 5000);
        System.out.println(unwinds());
    }
}
