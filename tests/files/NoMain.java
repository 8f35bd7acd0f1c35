//@ count: AddI SubI
class NoMain {
    static int test(int a, int b) {
        return (a + 1) + (b - b) + 2;
    }
}

//= NoMain::test: compiled, nothing fired
//= note: There is no `main`, so the method is compiled with no profile.
//= count: 1 AddI, 0 SubI
