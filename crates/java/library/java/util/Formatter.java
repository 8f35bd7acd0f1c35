package java.util;

/** The conversions %d %x %o %s %c %b %f %e %n and %%, with flags, width and precision. */
public final class Formatter {
    private final String format;
    private int at;
    private String flags;

    private Formatter(String format) { this.format = format; }

    /** The digits of a finite number that is not negative, rounded half up. */
    private static native String decimal(double value, int precision, boolean scientific);

    public static String render(String format, Object[] args) { return new Formatter(format).render(args); }

    private String render(Object[] args) {
        StringBuilder text = new StringBuilder();
        int used = 0;
        while (at < format.length()) {
            char c = format.charAt(at++);
            if (c != '%') {
                text.append(c);
                continue;
            }
            int start = at;
            while ("-+0, #".indexOf(peek()) >= 0) {
                at++;
            }
            flags = format.substring(start, at);
            int width = number();
            int precision = -1;
            if (peek() == '.') {
                at++;
                precision = number();
            }
            char conversion = peek();
            at++;
            if (conversion == 'n' || conversion == '%') {
                text.append(conversion == 'n' ? '\n' : '%');
            } else if (used == args.length) {
                throw new IllegalFormatException("too few arguments for " + format);
            } else {
                String field = pad(convert(Character.toLowerCase(conversion), args[used++], precision), width);
                text.append(conversion < 'a' ? field.toUpperCase() : field);
            }
        }
        return text.toString();
    }

    private char peek() {
        if (at == format.length()) {
            throw new IllegalFormatException("unfinished conversion in " + format);
        }
        return format.charAt(at);
    }

    private int number() {
        int value = 0;
        while (Character.isDigit(peek())) {
            value = value * 10 + format.charAt(at++) - '0';
        }
        return value;
    }

    private boolean has(char flag) { return flags.indexOf(flag) >= 0; }

    private String convert(char conversion, Object arg, int precision) {
        if (conversion == 'b') {
            return arg instanceof Boolean ? arg.toString() : String.valueOf(arg != null);
        }
        if (conversion == 's' || arg == null || conversion == 'c' && arg instanceof Character) {
            String text = String.valueOf(arg);
            return precision >= 0 && precision < text.length() ? text.substring(0, precision) : text;
        }
        if (arg instanceof Double || arg instanceof Float) {
            if (conversion == 'f' || conversion == 'e') {
                return real(((Number) arg).doubleValue(), precision < 0 ? 6 : precision, conversion == 'e');
            }
        } else if (arg instanceof Number) {
            long value = ((Number) arg).longValue();
            long mask = arg instanceof Long ? -1L : arg instanceof Integer ? 0xffffffffL : arg instanceof Short ? 0xffff : 0xff;
            switch (conversion) {
                case 'd': return signed(value < 0, Long.toUnsignedString(Math.abs(value)));
                case 'x': return (has('#') ? "0x" : "") + Long.toHexString(value & mask);
                case 'o': return (has('#') ? "0" : "") + Long.toOctalString(value & mask);
                case 'c': return String.valueOf((char) value);
            }
        }
        throw new IllegalFormatException(conversion + " != " + arg.getClass().getName());
    }

    private String real(double value, int precision, boolean scientific) {
        if (!Double.isFinite(value)) {
            return Double.toString(value);
        }
        return signed(Double.compare(value, 0.0) < 0, decimal(Math.abs(value), precision, scientific));
    }

    private String signed(boolean negative, String digits) {
        StringBuilder text = new StringBuilder(digits);
        if (has(',')) {
            int point = digits.indexOf('.');
            for (int i = (point < 0 ? digits.length() : point) - 3; i > 0; i -= 3) {
                text.insert(i, ',');
            }
        }
        return text.insert(0, negative ? "-" : has('+') ? "+" : has(' ') ? " " : "").toString();
    }

    private String pad(String text, int width) {
        String fill = (has('0') ? "0" : " ").repeat(Math.max(0, width - text.length()));
        if (has('-')) {
            return text + fill;
        }
        int prefix = !has('0') || text.isEmpty() ? 0 : text.startsWith("0x") ? 2 : "-+ ".indexOf(text.charAt(0)) >= 0 ? 1 : 0;
        return text.substring(0, prefix) + fill + text.substring(prefix);
    }
}
