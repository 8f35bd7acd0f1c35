package java.lang;

import java.io.PrintStream;

public class Throwable implements java.io.Serializable {
    private String detailMessage;
    private Throwable cause;

    public Throwable() {}
    public Throwable(String message) { detailMessage = message; }

    public Throwable(String message, Throwable cause) {
        detailMessage = message;
        this.cause = cause;
    }

    public Throwable(Throwable cause) {
        detailMessage = cause == null ? null : cause.toString();
        this.cause = cause;
    }

    public String getMessage() { return detailMessage; }
    public String getLocalizedMessage() { return getMessage(); }
    public Throwable getCause() { return cause; }
    public Throwable fillInStackTrace() { return this; }
    public final void addSuppressed(Throwable suppressed) {}

    public Throwable initCause(Throwable cause) {
        this.cause = cause;
        return this;
    }

    public void printStackTrace() { printStackTrace(System.err); }
    public void printStackTrace(PrintStream stream) { stream.println(toString()); }

    public String toString() {
        String name = getClass().getName();
        String message = getLocalizedMessage();
        return message == null ? name : name.concat(": ").concat(message);
    }
}
