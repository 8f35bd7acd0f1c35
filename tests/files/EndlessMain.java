//@ count: MulI
class EndlessMain {
    static int test(int a) {
        return a * a;
    }

    public static void main(String[] args) {
        test(3);
        while (true) {}
    }
}

//= EndlessMain::test: compiled, nothing fired
//= note: Warm-up ended after 1 call of EndlessMain::test: the program reached the work limit of 100 million bytecodes. It is compiled with the profile so far.
//= count: 1 MulI
