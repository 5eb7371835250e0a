package dev.dimload.value;

import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** Reads a time of day, alone or after a date. */
final class ClockSpelling {
    private static final String CLOCK = "(?<hour>\\d{1,2})(?::(?<minute>\\d\\d)(?::(?<second>\\d\\d)"
            + "(?:[.,](?<fraction>\\d{1,12}))?)?|(?=\\h?[ap]))(?:\\h?(?<half>[ap])\\.?m\\.?)?";
    private static final String COMPACT =
            "(?<hour>\\d\\d)(?<minute>\\d\\d)(?:(?<second>\\d\\d)(?:[.,](?<fraction>\\d{1,12}))?)?(?<half>)";
    private static final String OFFSET =
            "(?:\\h?(?:(?<utc>Z|UTC|GMT)|(?<offset>[-+]\\d\\d(?:\\d\\d|(?::\\d\\d){1,2})?)))?";

    private static final Pattern ALONE = Pattern.compile("(?i)" + CLOCK + OFFSET);
    private static final Pattern AFTER_DATE = Pattern.compile("(?i)(?:T|,?\\h+)" + CLOCK + OFFSET);
    private static final Pattern COMPACT_AFTER_DATE = Pattern.compile("(?i)T" + COMPACT + OFFSET);
    private static final Pattern NAMED_ZONE = Pattern.compile(".*:\\d\\d\\S*\\h(?![AP]M$)[A-Z][A-Za-z/_]+");

    private ClockSpelling() {}

    static long microsOfDay(String text) throws BadValue {
        Matcher parts = ALONE.matcher(text);
        if (!parts.matches()) {
            throw BadValue.isNot("a time of day, such as 14:30 or 2:30:15 PM", text);
        }
        if (offset(parts) != null) {
            throw new BadValue("has an offset, which the type time would lose");
        }
        return micros(parts);
    }

    /** The date at the time that {@code rest}, the text after the date, gives. */
    static WrittenTime on(LocalDate date, String rest) throws BadValue {
        if (rest.isEmpty()) {
            return new WrittenTime(date.atStartOfDay(), null);
        }
        Matcher parts = AFTER_DATE.matcher(rest);
        if (!parts.matches() && !parts.usePattern(COMPACT_AFTER_DATE).matches()) {
            throw new BadValue(
                    NAMED_ZONE.matcher(rest).matches()
                            ? "names a time zone; write an offset such as +01:00, or set source.date_format"
                            : "has something after its date that is not a time of day; set source.date_format");
        }
        return new WrittenTime(Times.at(date, micros(parts)), offset(parts));
    }

    private static long micros(Matcher parts) throws BadValue {
        if (!StringUtils.isEmpty(parts.group("half")) && number(parts, "hour") > 12) {
            throw new BadValue("has an hour above 12 with AM or PM");
        }
        long micros = uncheckedMicros(parts);
        if (number(parts, "minute") > 59 || number(parts, "second") > 59 || micros > Times.DAY) {
            throw new BadValue("has a time of day that does not exist");
        }
        return micros;
    }

    /** The microseconds since midnight in a match with the groups hour, minute, second, fraction and half (AM or PM). */
    static long uncheckedMicros(Matcher parts) {
        int hour = number(parts, "hour");
        String half = parts.group("half");
        if (!StringUtils.isEmpty(half) && hour <= 12) {
            hour = hour % 12 + (half.equalsIgnoreCase("p") ? 12 : 0);
        }
        String fraction = parts.group("fraction");
        return ((hour * 60L + number(parts, "minute")) * 60 + number(parts, "second")) * 1_000_000
                + (fraction == null ? 0 : microsOf(Double.parseDouble("." + fraction)));
    }

    /** PostgreSQL's own arithmetic, so that a half rounds the same way. */
    static long microsOf(double seconds) {
        return (long) Math.rint(seconds * 1_000_000);
    }

    private static @Nullable ZoneOffset offset(Matcher parts) throws BadValue {
        if (parts.group("offset") == null) {
            return parts.group("utc") == null ? null : ZoneOffset.UTC;
        }
        try {
            return ZoneOffset.of(parts.group("offset"));
        } catch (DateTimeException impossible) {
            throw new BadValue("has an offset that does not exist");
        }
    }

    private static int number(Matcher parts, String group) {
        return parts.group(group) == null ? 0 : Integer.parseInt(parts.group(group));
    }
}
