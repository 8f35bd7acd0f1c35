// Predication moves the load's control above the loop. It still reads the new array before the store does its work.
//@ flags: -XX:+VerifyThoroughly
//@ seeds: 5
public class CaptureBehindHoistedLoad {
    static int ticket = 3;

    static long test(int size, int at, int[] a) {
        int sum = 1;
        for (int k = a.length; k >= 1; k -= 2) {
            int[] fresh = new int[size];
            sum += fresh[at];
            fresh[2] = ticket++;
        }
        return sum;
    }
}

//= CaptureBehindHoistedLoad::test: compiled, nothing fired
//= note: There is no `main`, so the method is compiled with no profile.
//= seeds: none fires
