// A merged object and an array with a variable index stay, but the array's locks go, as do a nested and a repeated lock.
//@ count: Allocate AllocateArray Lock Unlock
//@ exec: compiled
public class EscapeObstacles {
    static class Box { int value; }

    static int count;

    static int test(int k, Object shared) {
        Box box = k % 2 == 0 ? new Box() : new Box();
        int[] slots = new int[4];
        synchronized (slots) { slots[k & 3] = k; }
        synchronized (shared) {
            synchronized (shared) { count++; }
        }
        synchronized (shared) { count += 2; }
        box.value += slots[1];
        return box.value;
    }

    public static void main(String[] args) {
        long sum = 0;
        for (int i = 0; i < 8_000; i++) sum += test(i, args);
        System.out.println(sum + " " + count);
    }
}

//= EscapeObstacles::test: compiled, nothing fired
//= count: 2 Allocate, 1 AllocateArray, 1 Lock, 1 Unlock
//= exec: 7998000 24000
