// Casts and instanceof with and without nulls, and store checks on an array that is not of its declared class.
//@ count: SubTypeCheck LoadKlass
//@ exec: compiled
public class ParseCasts {
    static class Animal { int legs = 4; }
    static class Bird extends Animal {}
    static class Wren extends Bird {}

    static int test(Object a, Animal b, Animal[] pen) {
        int r = a instanceof Bird ? ((Bird) a).legs : a instanceof int[] ? 1 : 2;
        Bird bird = b instanceof Bird ? (Bird) b : null;
        try {
            pen[0] = b;
        } catch (ArrayStoreException e) {
            r += 10;
        }
        return bird == null ? r : r + bird.legs;
    }

    public static void main(String[] args) {
        Object[] things = {new Bird(), null, new int[1], "x", new Wren()};
        Animal[] animals = {new Animal(), new Wren(), null};
        Animal[][] pens = {new Animal[1], new Bird[1]};
        long sum = 0;
        for (int i = 0; i < 8_000; i++) sum += test(things[i % 5], animals[i % 3], pens[i % 2]);
        System.out.println(sum);
    }
}

//= ParseCasts::test: compiled, nothing fired
//= count: 4 SubTypeCheck, 1 LoadKlass
//= exec: 44798
