import static java.lang.Math.max;

import java.util.*;

public class Classes {
    interface Shape {
        int SIDES = 4;
        double area();
        default String describe() { return name() + " " + area(); }
        private String name() { return "shape"; }
        static Shape unit() { return new Square(1); }
    }

    static abstract class Base implements Shape, Comparable<Base> {
        static int made;
        static { made = 10; }
        private int id = made++;
        { id *= 2; }
        Base self() { return this; }
        public int compareTo(Base other) { return id - other.id; }
        public String describe() { return Shape.super.describe() + "!"; }
    }

    static final class Square extends Base {
        final int side;
        Square() { this(2); }
        Square(int side) { this.side = side; }
        public double area() { return side * side; }
        @Override Square self() { return (Square) super.self(); }
    }

    enum Operation {
        ADD("+") { int apply(int a, int b) { return a + b; } },
        MAX("max") { int apply(int a, int b) { return max(a, b); } };

        final String symbol;
        Operation(String symbol) { this.symbol = symbol; }
        abstract int apply(int a, int b);
    }

    static class Box<T extends Comparable<T>> {
        T value;
        Box(T value) { this.value = value; }
        T larger(T other) { return value.compareTo(other) > 0 ? value : other; }
    }

    int count = 3;

    class Inner {
        int twice = count * 2;
        Inner() { count++; }
        class Innermost { int sum() { return count + twice + Classes.this.count; } }
    }

    static <T> T first(T... values) { return values[0]; }
    static String pick(long x) { return "long"; }
    static String pick(Integer x) { return "Integer"; }
    static String pick(Object x) { return "Object"; }
    static String pick(int... x) { return "varargs"; }

    Shape capturing(int width, long height) {
        class Local { long area() { return width + count; } }
        return new Shape() {
            public double area() { return height * count; }
        };
    }

    public static void main(String[] args) throws Exception {
        Base base = new Square();
        Comparable<Base> comparable = base;
        System.out.println(base.self().describe() + comparable.compareTo(new Square(3)) + Shape.unit().area() + base.made);
        for (Operation operation : Operation.values()) System.out.println(operation + operation.symbol + operation.apply(2, 5));
        Box<String> box = new Box<>("m");
        System.out.println(box.larger("z").length() + box.value + first(4, 5) * 2 + Operation.valueOf("MAX").ordinal());
        Classes outer = new Classes();
        System.out.println(outer.new Inner().new Innermost().sum() + " " + outer.capturing(2, 3).area());
        System.out.println(pick(1) + pick("") + pick() + pick(1, 2) + pick(Integer.valueOf(1)));
        List<Integer> list = new ArrayList<>();
        list.add(7);
        for (int element : list) System.out.println(element + list.get(0));
        int[][] jagged = {{1}, {}, new int[2]};
        Object[] copies = {jagged.clone(), jagged[0].clone(), new String[1][], int.class, String[].class};
        System.out.println(((int[][]) copies[0]).length + " " + (copies[1] instanceof int[]));
    }
}
