package dev.dimload.value;

import java.util.Locale;
import java.util.regex.Pattern;

/**
 * A text that is no value of the type asked for. The message goes on from the value, as in {@code "abc" is not a
 * number}. It has no stack trace, since one file can cause millions.
 */
public final class BadValue extends Exception {
    private static final long serialVersionUID = 1L;

    private static final Pattern SPREADSHEET_ERROR =
            Pattern.compile("#(N/A|(DIV/0|VALUE|REF|NUM|NULL|SPILL|CALC)!|NAME\\?|#+)");

    /** Reads a text as a value of some type. */
    public interface Parser<T> {
        T of(String text) throws BadValue;
    }

    public BadValue(String reason) {
        super(reason, null, false, false);
    }

    @Override
    public String getMessage() {
        return String.valueOf(super.getMessage());
    }

    /** The refusal of a text that looks nothing like what is {@code expected}. */
    static BadValue isNot(String expected, String text) {
        if (SPREADSHEET_ERROR.matcher(text).matches()) {
            return new BadValue("is a spreadsheet error, not " + expected + "; mend it, or list it in source.nulls");
        }
        boolean nothing = Notation.NULL_WORDS.contains(text.toLowerCase(Locale.ROOT));
        return new BadValue("is not " + expected + (nothing ? "; if it means null, list it in source.nulls" : ""));
    }
}
