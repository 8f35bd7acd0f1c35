public class Virtual {
    static class Shape {
        int area() {
            return 1;
        }
    }

    static class Box extends Shape {
        int side = 3;
        int area() {
            return side * side;
        }
    }

    static int test(Shape s) {
        return s.area() + 1;
    }

    public static void main(String[] args) {
        Shape plain = new Shape();
        Shape box = new Box();
        long sum = 0;
        for (int i = 0; i < 20_000; i++) {
            sum += test(i % 3 == 0 ? plain : box);
        }
        System.out.println(sum);
    }
}
