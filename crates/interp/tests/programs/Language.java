import java.util.*;
import java.util.function.*;

public class Language {
    sealed interface Shape permits Circle, Pair {}
    record Circle(double radius) implements Shape {
        Circle {
            if (radius < 0) radius = 0;
        }
    }
    record Pair<A, B>(A first, B second) implements Shape {}

    interface Parser<T> { T parse(String text) throws Exception; }
    interface Named { default String name() { return "named"; } }

    enum Level implements Named {
        LOW, HIGH(2) { public String name2() { return "high" + weight; } };
        final int weight;
        Level() { this(1); }
        Level(int weight) { this.weight = weight; }
        public String name2() { return name(); }
    }

    static class Resource implements AutoCloseable {
        final String name;
        Resource(String name) { this.name = name; }
        public void close() {
            System.out.println("close " + name);
            if (name.equals("b")) throw new IllegalStateException("closing");
        }
    }

    static class Cell<T> {
        T value;
        Cell<T> set(T value) { this.value = value; return this; }
        <R> Cell<R> map(Function<? super T, ? extends R> function) { return new Cell<R>().set(function.apply(value)); }
    }

    static class Counter extends Cell<Integer> {
        Counter set(Integer value) { super.set(value * 2); return this; }
    }

    class Inner {
        int seen = base;
        class Deeper extends Inner { int sum() { return seen + base; } }
    }

    static class Outside extends Language.Inner {
        Outside(Language outer) { outer.super(); }
    }

    int base = 5;
    Supplier<Integer> lazy = () -> base * 2;
    static int calls;

    static Language touch() { calls++; return null; }
    static int twice(int x) { return 2 * x; }
    static <T extends Comparable<T> & Named> String both(T value) { return value.name() + value.compareTo(value); }

    static String describe(Object shape) {
        if (!(shape instanceof Shape known)) return "other";
        if (known instanceof Circle c && c.radius() > 1) return "big " + c;
        return known instanceof Pair<?, ?> p ? "pair " + p.first() : known.toString();
    }

    int captures(int a, long b) {
        class Local {
            int depth(int n) { return n == 0 ? a + base : new Local().depth(n - 1) + (int) b; }
        }
        class Derived extends Local {
            int extra = a;
        }
        Supplier<Supplier<Integer>> nested = () -> () -> new Derived().depth(2) + new Object() {
            int get() { Supplier<Long> inside = () -> b + base; return (int) (long) inside.get(); }
        }.get();
        return nested.get().get() + new Derived().extra;
    }

    static int resources(boolean fails) {
        try (Resource a = new Resource("a"); var b = new Resource("b"); Resource none = null) {
            if (fails) throw new ArithmeticException("body");
            return 1;
        } catch (RuntimeException e) {
            return e.getMessage().length();
        }
    }

    static void collections() {
        String[] words = {"a", "B"};
        Arrays.asList(words).set(0, "c");
        Stack<String> stack = new Stack<>();
        stack.addAll(Arrays.asList(words));
        System.out.println(stack.push("d") + stack.pop() + stack.peek() + stack + words[0].compareToIgnoreCase(words[1]));
        Object[] wider = Arrays.copyOfRange(words, 1, 3, CharSequence[].class);
        Object made = java.lang.reflect.Array.newInstance(wider.getClass().getComponentType(), 1);
        System.out.println(Arrays.toString(wider) + made.getClass().getName() + "\ud83d\ude00".codePointAt(0) + "abab".lastIndexOf('b', 2));
        var counts = new java.util.concurrent.atomic.AtomicIntegerArray(2);
        var latest = new java.util.concurrent.atomic.AtomicReference<>("old");
        System.out.println(counts.compareAndSet(1, 0, 5) + " " + counts.getAndSet(1, 7) + counts.get(1) + latest.compareAndSet("", "new") + latest);
    }

    public static void main(String[] args) throws Exception {
        System.out.println(describe(new Circle(2)) + describe(new Circle(-1)) + describe(new Pair<>("x", 1)) + describe(3));
        System.out.println(new Pair<>(1, 'c').equals(new Pair<>(1, 'c')) + " " + new Pair<>(1, "b").hashCode());
        System.out.println(Level.LOW.name2() + Level.HIGH.name2() + both(Level.HIGH) + Level.valueOf("LOW").weight);
        System.out.println(resources(true) + " " + resources(false));

        Cell<Integer> cell = new Counter();
        cell.set(4).value++;
        cell.value += 3;
        System.out.println(cell.value-- + " " + cell.map(x -> "n" + x).map(String::length).map(Language::twice).value / 2);
        Parser<Integer> parser = Integer::parseInt;
        Function<String, Resource> maker = Resource::new;
        Function<Integer, int[]> arrays = int[]::new;
        Supplier<String> bound = "bound"::toUpperCase;
        System.out.println(parser.parse("12") + maker.apply("m").name + arrays.apply(3).length + bound.get());

        Language it = new Language();
        System.out.println(it.captures(1, 10) + " " + it.lazy.get() + " " + it.new Inner().new Deeper().sum() + new Outside(it).seen);
        System.out.println(touch().calls + touch().twice(calls));

        collections();

        Integer boxed = 1;
        Character letter = 'a';
        Long[] longs = {1L};
        boxed <<= 2;
        letter++;
        longs[0] += boxed++ + ++boxed;
        Object text = "t";
        text += "u";
        String nothing = null;
        nothing += null;
        System.out.println(boxed + " " + letter + longs[0] + text + nothing + (args.length > 0 ? 1 : 'a') + (true ? null : 0));
        int chosen = switch (nothing) {
            case "nullnull" -> {
                try { yield 1 / args.length; } catch (ArithmeticException e) { yield -1; } finally { calls++; }
            }
            default -> 0;
        };
        System.out.println(chosen + " " + calls + " " + (double) (calls > 0 ? 16777217L + calls % 1 : 1f));
    }
}
