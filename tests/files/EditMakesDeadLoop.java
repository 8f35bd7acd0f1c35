//@ flags: -Xcomp
//@ edit: After Parsing/:MulI[1]=XorI
class EditMakesDeadLoop {
    static int test(int a, int b) {
        return (a * b) ^ b;
    }
}

//= EditMakesDeadLoop::test: assert fired: dead loop detected
//= note: There is no `main`, so the method is compiled with no profile.
