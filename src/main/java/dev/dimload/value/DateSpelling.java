package dev.dimload.value;

import static org.apache.commons.lang3.CharUtils.isAsciiNumeric;

import java.time.DayOfWeek;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.Month;
import java.time.Year;
import java.time.ZoneOffset;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads a date in any usual spelling, perhaps with a time after it, provided that it has only one reading. */
final class DateSpelling {
    private static final String REST = "(?<rest>(?:[^\\d:].*)?)";
    private static final String NAME = "(?<month>[a-z]{3,9})\\.?";
    private static final String DAY = "(?<day>\\d{1,2})(?:st|nd|rd|th)?";
    private static final String YEAR = "(?<year>\\d{4})";

    private static final Pattern YEAR_FIRST =
            pattern(YEAR + "([-/.])(?<month>\\d{1,2}|[a-z]{3,9})\\2(?<day>\\d{1,2})" + REST);
    private static final Pattern YEAR_LAST = pattern("(\\d{1,2})([-/.]) ?(\\d{1,2})\\2 ?" + YEAR + REST);
    private static final Pattern DAY_AND_NAME = pattern(DAY + "\\.?[-/\\h]*" + NAME + ",?[-/\\h]*" + YEAR + REST);
    private static final Pattern NAME_AND_DAY = pattern(NAME + "[-/\\h]*" + DAY + "[-/,\\h]+" + YEAR + REST);

    /** Eight digits, year first. The years are limited, so that the digits cannot also be a day, a month and a year. */
    private static final Pattern COMPACT = pattern(
            "(?<year>1[7-9]\\d\\d|2\\d{3}|9999|0001)(?<month>\\d\\d)(?<day>\\d\\d)(?<rest>\\d{4}|\\d{6}|\\D.*|)");

    private static final Pattern WEEKDAY = pattern("(mon|tue|wed|thu|fri|sat|sun)[a-z]*,?\\h+(.*)");
    private static final Pattern SHORT_YEAR =
            pattern("(\\d{1,2}[-/. ](\\d{1,2}|[a-z]{3,9})|[a-z]{3,9} \\d{1,2},?)[-/. ]\\d\\d( .*)?");
    private static final Pattern SERIAL = pattern("\\d{5}([.,]\\d+)?");

    static final int ISO_DATE_LENGTH = "2024-01-31".length();

    private static final int ISO_TIMESTAMP_LENGTH = "2024-01-31 10:00:00".length();

    private DateSpelling() {}

    static WrittenTime read(String text, @Nullable DatePattern format) throws BadValue {
        Matcher parts = YEAR_FIRST.matcher(text);
        if (parts.matches()) {
            if (format != null && format.putsDayAfterYear()) {
                throw format.mismatch();
            }
            return ClockSpelling.on(date(parts), parts.group("rest"));
        }
        if (parts.usePattern(YEAR_LAST).matches()) {
            return ClockSpelling.on(yearLast(parts, format), parts.group("rest"));
        }
        if (parts.usePattern(DAY_AND_NAME).matches()
                || parts.usePattern(NAME_AND_DAY).matches()) {
            return ClockSpelling.on(date(parts), parts.group("rest"));
        }
        if (parts.usePattern(COMPACT).matches() && (format == null || !format.isCompact())) {
            String rest = parts.group("rest");
            return ClockSpelling.on(date(parts), !rest.isEmpty() && isAsciiNumeric(rest.charAt(0)) ? "T" + rest : rest);
        }
        if (parts.usePattern(WEEKDAY).matches()) {
            WrittenTime written = read(parts.group(2), format);
            DayOfWeek weekday = written.local().getDayOfWeek();
            if (!weekday.name().regionMatches(true, 0, parts.group(1), 0, 3)) {
                throw new BadValue("names the wrong weekday: that date is a " + title(weekday));
            }
            return written;
        }
        throw notADate(text, format);
    }

    private static LocalDate yearLast(Matcher parts, @Nullable DatePattern format) throws BadValue {
        int first = Integer.parseInt(parts.group(1));
        int second = Integer.parseInt(parts.group(3));
        int year = Integer.parseInt(parts.group("year"));
        boolean dayFirst = first > 12;
        if (format != null && format.ordersDatesWith(parts.group(2))) {
            dayFirst = format.putsDayFirst();
            if ((dayFirst ? second : first) > 12) {
                throw format.mismatch();
            }
        } else if (first != second && isMonth(first) && isMonth(second)) {
            throw new BadValue("could be " + first + " " + title(Month.of(second)) + " or " + second + " "
                    + title(Month.of(first)) + "; set source.date_format" + (format == null ? "" : " to match it"));
        }
        return dayFirst ? date(year, second, first) : date(year, first, second);
    }

    private static LocalDate date(Matcher parts) throws BadValue {
        int month = monthNumber(parts.group("month"));
        if (month < 0) {
            throw new BadValue("is not a date: its month has no English name");
        }
        return date(Integer.parseInt(parts.group("year")), month, Integer.parseInt(parts.group("day")));
    }

    private static LocalDate date(int year, int month, int day) throws BadValue {
        if (!isDay(year, month, day)) {
            throw new BadValue("is not a day of the calendar"
                    + (month == 0 && day == 0 ? "; if it means null, list it in source.nulls" : ""));
        }
        return LocalDate.of(year, month, day);
    }

    /** The number of a month that is written in digits or as the start of its English name, or else -1. */
    static int monthNumber(String written) {
        if (isAsciiNumeric(written.charAt(0))) {
            return Integer.parseInt(written);
        }
        for (Month month : Month.values()) {
            if (month.name().regionMatches(true, 0, written, 0, written.length())) {
                return month.getValue();
            }
        }
        return -1;
    }

    private static BadValue notADate(String text, @Nullable DatePattern format) {
        if (SERIAL.matcher(text).matches()) {
            return new BadValue("looks like a spreadsheet's serial date; format the column as a date and export again");
        }
        if (text.chars().noneMatch(Character::isDigit) || text.startsWith("#")) {
            return BadValue.isNot("a date", text);
        }
        if (format != null) {
            return format.mismatch();
        }
        return new BadValue(
                SHORT_YEAR.matcher(text).matches()
                        ? "has a two-digit year; set source.date_format"
                        : "is not a date in a known spelling; set source.date_format");
    }

    private static boolean isDay(int year, int month, int day) {
        return isMonth(month) && day >= 1 && day <= Month.of(month).length(Year.isLeap(year));
    }

    private static boolean isMonth(int number) {
        return number >= 1 && number <= 12;
    }

    private static String title(Enum<?> name) {
        return name.name().charAt(0) + name.name().substring(1).toLowerCase(Locale.ROOT);
    }

    private static Pattern pattern(String regex) {
        return Pattern.compile(regex, Pattern.CASE_INSENSITIVE);
    }

    static boolean startsWithIsoDate(String text) {
        if (text.length() < ISO_DATE_LENGTH || text.charAt(4) != '-' || text.charAt(7) != '-') {
            return false;
        }
        int year = number(text, 0, 4);
        return year >= 1 && isDay(year, number(text, 5, 7), number(text, 8, 10));
    }

    /** A fast path for the commonest ISO forms. It returns null for any other text, which {@link #read} then judges. */
    static @Nullable WrittenTime readIso(String text) {
        if (!startsWithIsoDate(text)) {
            return null;
        }
        if (text.length() == ISO_DATE_LENGTH) {
            return new WrittenTime(isoDateAt(text, 0, 0, 0, 0), null);
        }
        if (text.length() < ISO_TIMESTAMP_LENGTH
                || (text.charAt(10) != ' ' && text.charAt(10) != 'T')
                || text.charAt(13) != ':'
                || text.charAt(16) != ':') {
            return null;
        }
        int hour = number(text, 11, 13);
        int minute = number(text, 14, 16);
        int second = number(text, 17, 19);
        if ((hour | minute | second) < 0 || hour > 23 || minute > 59 || second > 59) {
            return null;
        }
        int end = ISO_TIMESTAMP_LENGTH;
        int nanos = 0;
        if (text.length() > end + 1 && text.charAt(end) == '.' && isAsciiNumeric(text.charAt(end + 1))) {
            end++;
            for (int unit = 100_000_000; unit >= 1000 && number(text, end, end + 1) >= 0; unit /= 10) {
                nanos += unit * (text.charAt(end++) - '0');
            }
        }
        return switch (text.substring(end)) {
            case "" -> new WrittenTime(isoDateAt(text, hour, minute, second, nanos), null);
            case "Z", "+00", "+00:00" -> new WrittenTime(isoDateAt(text, hour, minute, second, nanos), ZoneOffset.UTC);
            default -> null;
        };
    }

    private static LocalDateTime isoDateAt(String text, int hour, int minute, int second, int nanos) {
        return LocalDateTime.of(
                number(text, 0, 4), number(text, 5, 7), number(text, 8, 10), hour, minute, second, nanos);
    }

    /** -1 unless the whole range holds digits. */
    private static int number(String text, int from, int to) {
        int number = 0;
        for (int i = from; i < to; i++) {
            if (i >= text.length() || !isAsciiNumeric(text.charAt(i))) {
                return -1;
            }
            number = number * 10 + text.charAt(i) - '0';
        }
        return number;
    }
}
