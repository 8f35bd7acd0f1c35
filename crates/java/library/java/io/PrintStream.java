package java.io;

public class PrintStream {
    private final boolean error;

    public PrintStream(boolean error) { this.error = error; }

    private static native void emit(boolean error, String text);

    public void flush() {}
    public void print(String text) { emit(error, text == null ? "null" : text); }
    public void print(boolean value) { print(String.valueOf(value)); }
    public void print(char value) { print(String.valueOf(value)); }
    public void print(int value) { print(String.valueOf(value)); }
    public void print(long value) { print(String.valueOf(value)); }
    public void print(float value) { print(String.valueOf(value)); }
    public void print(double value) { print(String.valueOf(value)); }
    public void print(char[] value) { print(String.valueOf(value)); }
    public void print(Object value) { print(String.valueOf(value)); }

    public void println() { emit(error, "\n"); }
    public void println(boolean value) { print(value); println(); }
    public void println(char value) { print(value); println(); }
    public void println(int value) { print(value); println(); }
    public void println(long value) { print(value); println(); }
    public void println(float value) { print(value); println(); }
    public void println(double value) { print(value); println(); }
    public void println(char[] value) { print(value); println(); }
    public void println(String value) { print(value); println(); }
    public void println(Object value) { print(value); println(); }

    public PrintStream printf(String format, Object... args) { return format(format, args); }

    public PrintStream format(String format, Object... args) {
        print(String.format(format, args));
        return this;
    }
}
