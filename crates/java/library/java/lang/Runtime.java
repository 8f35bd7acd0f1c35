package java.lang;

public class Runtime {
    private static final Runtime INSTANCE = new Runtime();

    private Runtime() {}

    public static Runtime getRuntime() { return INSTANCE; }
    public int availableProcessors() { return 1; }
    public void exit(int status) { System.exit(status); }
    public void gc() {}
}
