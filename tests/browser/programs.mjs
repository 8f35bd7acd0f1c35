// Small Java programs that several tests use.

export const SUM = `public class Sum {
    static int test(int[] a) {
        int sum = 0;
        for (int i = 0; i < a.length; i++) {
            sum += a[i];
        }
        return sum;
    }

    static int twice(int x) {
        return x + x;
    }

    public static void main(String[] args) {
        int[] a = {1, 2, 3};
        System.out.println("warming up " + twice(21));
        for (int i = 0; i < 20000; i++) test(a);
    }
}`;

/** The same method with another constant, so that each version has its own text. */
export const adder = (constant) => `static int test(int x) { return x + ${constant}; }`;

export const javaFile = (text, name = "Test.java") => ({ name, mimeType: "text/plain", buffer: Buffer.from(text) });
