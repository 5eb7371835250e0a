package dev.dimload.value;

import static org.apache.commons.lang3.CharUtils.isAsciiNumeric;

import java.text.ParsePosition;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalQueries;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A feed's {@code date_format}. */
final class DatePattern {
    private static final ZonedDateTime SAMPLE = ZonedDateTime.of(2013, 11, 24, 15, 46, 57, 0, ZoneId.of("UTC"));

    private static final Pattern QUOTED_OR_YEAR = Pattern.compile("'[^']*'|y+|u+");

    private final String pattern;
    private final String unquoted;
    private final DateTimeFormatter formatter;
    private final boolean dayFirst;
    private final boolean yearFirst;

    private DatePattern(String pattern, int firstYear) {
        this.pattern = pattern;
        unquoted = pattern.replaceAll("'[^']*'", "");
        // Without an era, a strict yyyy resolves to no date at all.
        formatter = withShortYears(pattern, firstYear)
                .parseDefaulting(ChronoField.ERA, 1)
                .toFormatter(Locale.US)
                .withResolverStyle(ResolverStyle.STRICT);
        String fields = unquoted.replace('u', 'y').replace('L', 'M');
        int day = fields.indexOf('d');
        dayFirst = day >= 0 && day < fields.indexOf('M');
        yearFirst = day < 0 || fields.indexOf('y') < day;
    }

    /** Left to itself, the JDK puts every two-digit year in 2000 to 2099. */
    private static DateTimeFormatterBuilder withShortYears(String pattern, int firstYear) {
        DateTimeFormatterBuilder builder = new DateTimeFormatterBuilder().parseCaseInsensitive();
        int appended = 0;
        for (Matcher part = QUOTED_OR_YEAR.matcher(pattern); part.find(); ) {
            if (part.group().equals("yy") || part.group().equals("uu")) {
                builder.appendPattern(pattern.substring(appended, part.start()))
                        .appendValueReduced(ChronoField.YEAR_OF_ERA, 2, 2, firstYear);
                appended = part.end();
            }
        }
        return builder.appendPattern(pattern.substring(appended));
    }

    static DatePattern of(String pattern, int firstYear) throws BadValue {
        DatePattern format;
        TemporalAccessor sample;
        try {
            format = new DatePattern(pattern, SAMPLE.getYear());
            sample = format.formatter.parse(format.formatter.format(SAMPLE));
        } catch (IllegalArgumentException | DateTimeException wrong) {
            throw new BadValue("is not a date pattern such as dd/MM/yyyy (" + wrong.getMessage() + ")");
        }
        if (!SAMPLE.toLocalDate().equals(sample.query(TemporalQueries.localDate()))) {
            throw new BadValue("does not give a whole date: write yyyy for the year, MM for the month, dd for the day");
        }
        if (sample.query(TemporalQueries.localTime()) == null && format.unquoted.matches(".*[HhKkmsS].*")) {
            throw new BadValue("does not give a time of day: write HH:mm:ss, or hh:mm:ss a for a 12-hour clock");
        }
        return new DatePattern(pattern, firstYear);
    }

    /** Null where the text does not match. After a pattern with no time, any usual spelling of one may follow. */
    @Nullable
    WrittenTime read(String text) throws BadValue {
        ParsePosition position = new ParsePosition(0);
        TemporalAccessor parsed;
        try {
            parsed = formatter.parse(text, position);
        } catch (DateTimeException mismatch) {
            return null;
        }
        LocalDate date = parsed.query(TemporalQueries.localDate());
        LocalTime time = parsed.query(TemporalQueries.localTime());
        ZoneOffset offset = parsed.query(TemporalQueries.offset());
        ZoneId zone = offset == null ? parsed.query(TemporalQueries.zoneId()) : offset;
        String rest = text.substring(position.getIndex());
        // The pattern "y" would read 24 as the year 24, so a year below 100 must be written with its zeros.
        if (date == null || date.getYear() > 9999 || (date.getYear() < 100 && !text.contains("00"))) {
            return null;
        }
        if (rest.isEmpty()) {
            long micros = time == null
                    ? 0
                    : time.toSecondOfDay() * 1_000_000L
                            + ClockSpelling.microsOf(time.get(ChronoField.NANO_OF_SECOND) / 1e9);
            return new WrittenTime(Times.at(date, micros), zone);
        }
        return time != null || zone != null || isAsciiNumeric(rest.charAt(0)) ? null : ClockSpelling.on(date, rest);
    }

    /** Whether it settles day and month for dates that end in the year and have this separator. */
    boolean ordersDatesWith(String separator) {
        return !yearFirst && unquoted.contains(separator) && !unquoted.contains("MMM");
    }

    boolean putsDayFirst() {
        return dayFirst;
    }

    /** Whether the order is year, day, month, under which a text that looks like an ISO date is not one. */
    boolean putsDayAfterYear() {
        return yearFirst && dayFirst;
    }

    /** Whether a run of digits that fails this pattern must not be tried in another order. */
    boolean isCompact() {
        return unquoted.contains("ddMM") || (!yearFirst && unquoted.contains("MMdd")) || unquoted.startsWith("yyMM");
    }

    BadValue mismatch() {
        return new BadValue("is not a date in the form " + pattern + ", which source.date_format sets");
    }
}
