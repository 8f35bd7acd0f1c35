public class ObjectsInLoop {
    static class Item {
        int weight = 2;
    }

    static int test(Item[] items) {
        int s = 0;
        for (int k = 0; k < items.length; k++) {
            if (items[k] != null) {
                s += items[k].weight;
            }
        }
        return s;
    }

    public static void main(String[] args) {
        Item[] items = new Item[12];
        items[2] = new Item();
        items[7] = new Item();
        long sum = 0;
        for (int i = 0; i < 20_000; i++) {
            sum += test(items);
        }
        System.out.println(sum);
    }
}
