public class InstanceOf {
    static class Cat {
        int lives = 9;
    }

    static int test(Object o) {
        if (o instanceof Cat) {
            return ((Cat) o).lives;
        }
        return 0;
    }

    public static void main(String[] args) {
        Object cat = new Cat();
        Object other = new Object();
        long sum = 0;
        for (int i = 0; i < 20_000; i++) {
            sum += test(i % 2 == 0 ? cat : other);
        }
        System.out.println(sum);
    }
}
