package dev.dimload.history;

import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.temporal.ChronoField;
import java.util.Locale;

/** Times of one year as the tests write them: {@code Feb}, {@code Feb 3} or {@code Feb 3 9h}. */
final class Dates {
    private static final DateTimeFormatter FORMAT = new DateTimeFormatterBuilder()
            .appendPattern("MMM[ d[ H'h']]")
            .parseDefaulting(ChronoField.YEAR, 2024)
            .parseDefaulting(ChronoField.DAY_OF_MONTH, 1)
            .parseDefaulting(ChronoField.HOUR_OF_DAY, 0)
            .toFormatter(Locale.US);

    private Dates() {}

    static Instant parse(String text) {
        return LocalDateTime.parse(text, FORMAT).toInstant(ZoneOffset.UTC);
    }

    static String show(Instant time) {
        return time.equals(Instant.MIN)
                ? "the beginning"
                : FORMAT.format(time.atOffset(ZoneOffset.UTC)).replaceFirst("( 1)? 0h$", "");
    }
}
