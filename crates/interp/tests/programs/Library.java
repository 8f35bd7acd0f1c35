import java.util.*;
import java.util.concurrent.atomic.AtomicInteger;

public class Library {
    enum Tide { LOW, HIGH }

    static class Base {
        static { System.out.println("Base"); }

        public String toString() { return getClass().getName() + "/" + getClass().getSimpleName(); }
    }

    static class Derived extends Base implements Cloneable {
        static { System.out.println("Derived"); }

        long depth = 4;

        Derived copy() throws CloneNotSupportedException { return (Derived) clone(); }
    }

    public static void main(String[] args) throws Exception {
        System.out.println(new Derived().copy() + " " + new Derived().copy().depth + " " + new int[0][].getClass().getName());
        String text = " Sea of nodes ";
        System.out.println(text.trim().toUpperCase().replace("O", "()") + text.indexOf("of") + text.lastIndexOf('e')
            + text.substring(5, 7).hashCode() + text.compareTo(" Sea") + ("o" + text.charAt(6) == "of")
            + (("o" + text.charAt(6)).intern() == "of") + "ab".repeat(3) + "caf\u00e9".length());
        System.out.println(new StringBuilder("pool").insert(0, 1.5f + "").reverse().deleteCharAt(1).append('!').append(3L));
        System.out.println((Integer.valueOf(127) == Integer.valueOf(127)) + " " + (Integer.valueOf(128) == Integer.valueOf(128))
            + " " + Long.valueOf(5).equals(5) + " " + Character.isLetter('x') + " " + Double.parseDouble("1e3"));
        double[] reals = {2, -0.0, Double.NaN, 0, -7};
        Arrays.sort(reals);
        short[] shorts = new short[7];
        Arrays.fill(shorts, 1, 6, (short) -2);
        System.out.println(Arrays.toString(reals) + Arrays.toString(Arrays.copyOfRange(shorts, 4, 9)) + Arrays.hashCode(shorts));
        List<String> list = new ArrayList<>();
        Map<Integer, String> map = new HashMap<>();
        for (int i = 0; i < 40; i++) {
            map.put(i * 7 % 33, "v" + i);
            list.add(0, map.get(7));
        }
        list.remove(null);
        System.out.println(map.remove(14) + map.size() + map.containsKey(14) + list.size() + list.indexOf("v1"));
        System.out.println(Tide.HIGH + " " + Tide.values().length + " " + Tide.LOW.compareTo(Tide.HIGH));
        AtomicInteger count = new AtomicInteger();
        Thread thread = new Thread(() -> count.addAndGet(5));
        thread.start();
        thread.join();
        System.out.println(count);
    }
}
