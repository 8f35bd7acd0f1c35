// One site each for the class hierarchy, one receiver, two receivers and many. The late class must deoptimize.
//@ count: CallDynamicJava LoadNKlass
//@ exec: compiled
public class ParseVirtualCalls {
    interface Shape { int area(); }
    static class Square implements Shape { int side = 3; public int area() { return side * side; } int sides() { return 4; } }
    static class Tile extends Square {}
    static class Line implements Shape { public int area() { return 0; } }
    static class Dot implements Shape { public int area() { return 1; } }

    static int test(Square known, Shape one, Shape two, Shape many) {
        return known.sides() + one.area() + two.area() + many.area();
    }

    public static void main(String[] args) {
        Shape[] all = {new Square(), new Line(), new Dot()};
        Square tile = new Tile();
        long sum = 0;
        for (int i = 0; i < 8_000; i++) sum += test(tile, all[0], all[i % 2], all[i % 3]);
        sum += test(tile, all[2], all[0], all[0]) + test(tile, all[0], all[2], all[0]);
        try {
            test(tile, all[0], all[0], null);
        } catch (NullPointerException e) {
            sum = -sum;
        }
        System.out.println(sum);
    }
}

//= ParseVirtualCalls::test: compiled, nothing fired
//= count: 1 CallDynamicJava, 2 LoadNKlass
//= exec: -166715
