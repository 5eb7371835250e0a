package dev.dimload.value;

import java.time.DayOfWeek;
import java.time.LocalDate;
import java.time.Month;
import java.time.Year;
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

    /** Limited to these years, it cannot be a day, a month and a year instead. */
    private static final Pattern COMPACT = pattern(
            "(?<year>1[7-9]\\d\\d|2\\d{3}|9999|0001)(?<month>\\d\\d)(?<day>\\d\\d)(?<rest>\\d{4}|\\d{6}|\\D.*|)");

    private static final Pattern WEEKDAY = pattern("(mon|tue|wed|thu|fri|sat|sun)[a-z]*,?\\h+(.*)");
    private static final Pattern SHORT_YEAR =
            pattern("(\\d{1,2}[-/. ](\\d{1,2}|[a-z]{3,9})|[a-z]{3,9} \\d{1,2},?)[-/. ]\\d\\d( .*)?");
    private static final Pattern SERIAL = pattern("\\d{5}([.,]\\d+)?");

    private DateSpelling() {}

    static Moment read(String text, @Nullable DatePattern format) throws BadValue {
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
            return ClockSpelling.on(date(parts), !rest.isEmpty() && Texts.isDigit(rest.charAt(0)) ? "T" + rest : rest);
        }
        if (parts.usePattern(WEEKDAY).matches()) {
            Moment moment = read(parts.group(2), format);
            DayOfWeek weekday = moment.local().getDayOfWeek();
            if (!weekday.name().regionMatches(true, 0, parts.group(1), 0, 3)) {
                throw new BadValue("names the wrong weekday: that date is a " + title(weekday));
            }
            return moment;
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
        return date(
                Integer.parseInt(parts.group("year")),
                month(parts.group("month")),
                Integer.parseInt(parts.group("day")));
    }

    private static LocalDate date(int year, int month, int day) throws BadValue {
        if (!isMonth(month) || day < 1 || day > Month.of(month).length(Year.isLeap(year))) {
            throw new BadValue("is not a day of the calendar"
                    + (month == 0 && day == 0 ? "; if it means null, list it in source.nulls" : ""));
        }
        return LocalDate.of(year, month, day);
    }

    private static int month(String written) throws BadValue {
        if (Texts.isDigit(written.charAt(0))) {
            return Integer.parseInt(written);
        }
        for (Month month : Month.values()) {
            if (month.name().regionMatches(true, 0, written, 0, written.length())) {
                return month.getValue();
            }
        }
        throw new BadValue("is not a date: its month has no English name");
    }

    private static BadValue notADate(String text, @Nullable DatePattern format) {
        if (SERIAL.matcher(text).matches()) {
            return new BadValue("looks like a spreadsheet's serial date; format the column as a date and export again");
        }
        if (text.chars().noneMatch(Character::isDigit) || text.startsWith("#")) {
            return TruthsAndUuids.isNot("a date", text);
        }
        if (format != null) {
            return format.mismatch();
        }
        return new BadValue(
                SHORT_YEAR.matcher(text).matches()
                        ? "has a two-digit year; set source.date_format"
                        : "is not a date in a known spelling; set source.date_format");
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
}
