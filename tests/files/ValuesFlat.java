// Values move between flat arrays and flat fields as their fields. The late trap rebuilds one that has no object.
//@ count: Allocate
//@ exec: compiled
public class ValuesFlat {
    static primitive class Point {
        short x;
        long y;
        Point(int x, long y) { this.x = (short) x; this.y = y; }
        long sum() { return x + y; }
    }

    static primitive class Label {
        Point at;
        String text;
        Label(Point at, String text) { this.at = at; this.text = text; }
    }

    Label label;
    static Object leaked;

    long test(Label[] labels, int k) {
        Point moved = new Point(label.at.x + 30_000, labels[k & 1].at.y + k);
        labels[1] = label;
        label = new Label(moved, "moved");
        long quotient = moved.y / (k + 1);
        return quotient + moved.sum() + Point.default.y;
    }

    public static void main(String[] args) {
        ValuesFlat it = new ValuesFlat();
        Label[] labels = new Label[2];
        long sum = 0;
        for (int i = 0; i < 8_000; i++) sum += it.test(labels, i % 5);
        try {
            it.test(labels, -1);
        } catch (ArithmeticException e) {
            sum = -sum;
        }
        System.out.println(sum + " " + labels[1].text + " " + it.label.at.x);
    }
}

//= ValuesFlat::test: compiled, nothing fired
//= count: 0 Allocate
//= exec: -7605 moved -28368
