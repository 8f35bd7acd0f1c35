public class Garbage {
    static class Tree {
        Tree left, right;
        byte[] load;

        Tree(int depth) {
            load = new byte[depth * 37];
            if (depth > 0) {
                left = new Tree(depth - 1);
                right = new Tree(depth - 1);
                load[depth] = (byte) depth;
            }
        }

        int sum(int depth) { return depth == 0 ? load.length : load[depth] + left.sum(depth - 1) + right.sum(depth - 1); }
    }

    static Tree[] kept = new Tree[7];

    public static void main(String[] args) {
        long sum = 0;
        for (int i = 0; i < 600; i++) {
            kept[i % 7] = new Tree(6);
            int[] large = new int[100_000 + i];
            sum += kept[i * 3 % 7 <= i ? i * 3 % 7 : 0].sum(6) + large[i] + ("#" + i).length();
            large[i + 1] = 1;
        }
        System.out.println(sum);
    }
}
