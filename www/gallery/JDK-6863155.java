// The network of an IPv4 address, as an unsigned number.
public class Subnet {
    static long test(int address) {
        return address & 0xffffff00L;
    }

    public static void main(String[] args) {
        long network = 0;
        for (int i = 0; i < 10_000; i++) {
            network = test(0xc0000200 + i % 256);
        }
        System.out.println(network);
    }
}
