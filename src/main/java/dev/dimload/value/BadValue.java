package dev.dimload.value;

/**
 * A text that is no value of the type asked for. The message goes on from the value, as in {@code "abc" is not a
 * number}. It has no stack trace, since one file can cause millions.
 */
public final class BadValue extends Exception {
    private static final long serialVersionUID = 1L;

    public BadValue(String reason) {
        super(reason, null, false, false);
    }

    @Override
    public String getMessage() {
        return String.valueOf(super.getMessage());
    }
}
