package dev.dimload.value;

import dev.dimload.problem.Secrets;
import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Values as messages show them. */
public final class MessageText {
    private static final int MAX_LENGTH = 80;
    public static final int MAX_LISTED = 20;

    private MessageText() {}

    /** In quotes and on one line, cut when long, with invisible characters spelled out. */
    public static String value(@Nullable String value) {
        if (value == null) {
            return "null";
        }
        StringBuilder shown = new StringBuilder("\"");
        value.codePoints().limit(MAX_LENGTH).forEach(c -> shown.append(visible(c)));
        int length = value.codePointCount(0, value.length());
        return shown + (length > MAX_LENGTH ? "...\" (" + length + " characters)" : "\"");
    }

    /** Whole and on one line, with invisible characters spelled out. */
    public static String line(String text) {
        return text.codePoints().noneMatch(MessageText::isInvisible)
                ? text
                : text.codePoints().mapToObj(MessageText::visible).collect(Collectors.joining());
    }

    /** A message as a sentence, without passwords. A file name or path at its start is not capitalized. */
    public static String sentence(String message) {
        String text = Secrets.hide(message);
        String begun =
                text.matches("(?s)[a-z]+[ ,].*") ? Character.toUpperCase(text.charAt(0)) + text.substring(1) : text;
        return begun.endsWith(".") || begun.endsWith("?") ? begun : begun + ".";
    }

    /** The first few, and how many more there are. */
    public static String list(List<String> values) {
        return list(values, ", ");
    }

    public static String list(List<String> values, String separator) {
        String first = values.stream().limit(MAX_LISTED).map(MessageText::value).collect(Collectors.joining(separator));
        return values.size() > MAX_LISTED ? first + " and " + (values.size() - MAX_LISTED) + " more" : first;
    }

    /** For a search that stopped once it had more than {@link #MAX_LISTED}. */
    public static String firstOf(List<String> values) {
        return values.size() > MAX_LISTED ? list(values.subList(0, MAX_LISTED)) + " and more" : list(values);
    }

    public static String number(long number) {
        // The front page spells hundreds of small counts, and formatting is slow.
        return number >= 0 && number < 1000 ? Long.toString(number) : String.format(Locale.ROOT, "%,d", number);
    }

    /** Such as "1 row" or "1,200 rows". */
    public static String count(long number, String noun) {
        return number(number) + " " + noun + (number == 1 ? "" : "s");
    }

    /** A version's start or end. At midnight, only the date is shown. */
    public static String time(Instant time, ZoneId zone) {
        if (time.equals(Instant.MIN) || time.equals(Instant.MAX)) {
            return time.equals(Instant.MIN) ? "-infinity" : "infinity";
        }
        String local = DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(time.atZone(zone));
        return local.replaceFirst("T00:00:00$", "").replace('T', ' ');
    }

    private static String visible(int c) {
        return switch (c) {
            case '\n' -> "\\n";
            case '\r' -> "\\r";
            case '\t' -> "\\t";
            default -> isInvisible(c) ? String.format("\\u%04X", c) : Character.toString(c);
        };
    }

    public static boolean isInvisible(int c) {
        int type = Character.getType(c);
        return type == Character.CONTROL
                || type == Character.FORMAT
                || type == Character.SURROGATE
                || type == Character.LINE_SEPARATOR
                || type == Character.PARAGRAPH_SEPARATOR;
    }
}
