package dev.dimload.value;

import java.util.Locale;
import java.util.Set;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Booleans, UUIDs, and the words that exports write where they have no value. */
final class TruthsAndUuids {
    private static final Pattern UUID = Pattern.compile(
            "(\\p{XDigit}{8})-?(\\p{XDigit}{4})-?(\\p{XDigit}{4})-?(\\p{XDigit}{4})-?(\\p{XDigit}{12})");
    private static final Pattern SPREADSHEET_ERROR =
            Pattern.compile("#(N/A|(DIV/0|VALUE|REF|NUM|NULL|SPILL|CALC)!|NAME\\?|#+)");
    private static final Set<String> NOTHING =
            Set.of("null", "(null)", "\\n", "na", "n/a", "nan", "nat", "none", "nil", "-", "--", "?", ".");

    private TruthsAndUuids() {}

    static boolean couldMeanNull(String text) {
        return text.equals("#N/A") || text.equals("\0") || NOTHING.contains(text.toLowerCase(Locale.ROOT));
    }

    static boolean truth(String text) throws BadValue {
        return switch (text.toLowerCase(Locale.ROOT)) {
            case "true", "t", "yes", "y", "1" -> true;
            case "false", "f", "no", "n", "0" -> false;
            default -> throw isNot("a boolean (true/false, t/f, yes/no, y/n or 1/0)", text);
        };
    }

    static String uuid(String text) throws BadValue {
        boolean braced = text.startsWith("{") && text.endsWith("}");
        Matcher parts = UUID.matcher(braced ? text.substring(1, text.length() - 1) : text);
        if (!parts.matches()) {
            throw isNot("a UUID", text);
        }
        return String.join("-", parts.group(1), parts.group(2), parts.group(3), parts.group(4), parts.group(5))
                .toLowerCase(Locale.ROOT);
    }

    /** The refusal of a text that looks nothing like what is {@code expected}. */
    static BadValue isNot(String expected, String text) {
        if (SPREADSHEET_ERROR.matcher(text).matches()) {
            return new BadValue("is a spreadsheet error, not " + expected + "; mend it, or list it in source.nulls");
        }
        boolean nothing = NOTHING.contains(text.toLowerCase(Locale.ROOT));
        return new BadValue("is not " + expected + (nothing ? "; if it means null, list it in source.nulls" : ""));
    }
}
