package dev.dimload.value;

import static org.apache.commons.lang3.CharUtils.isAsciiNumeric;

import dev.dimload.problem.Refusal;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** Finds the date, and any time after it, in a file's name. A name with two readings is refused. */
public final class FileDates {
    static final String YEAR = "(?:19|20)\\d\\d";
    static final String MONTH_NAME = "jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
            + "|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?";

    private static final Pattern YEAR_FIRST =
            Pattern.compile("(?<!\\d)(?<year>" + YEAR + ")(?<mark>[-_.]?)(?<month>\\d\\d)\\k<mark>(?<day>\\d\\d)");

    /** Dates that end in the year, in which the day and the month could be either way round. */
    private static final List<Pattern> YEAR_LAST = List.of(
            Pattern.compile("(?<![\\dvV])(?<day>\\d\\d?)(?<mark>[-_.])(?<month>\\d\\d?)\\k<mark>(?<year>" + YEAR + ")"),
            Pattern.compile("(?<!\\d)(?<day>\\d\\d)(?<month>\\d\\d)(?<year>" + YEAR + ")"));

    private static final List<Pattern> WITH_MONTH_NAME = Stream.of(
                    "(?<!\\d)(?<year>%1$s)[-_. ]?(?<month>%2$s)[-_. ]?(?<day>\\d\\d?)",
                    "(?<!\\d)(?<day>\\d\\d?)(?:st|nd|rd|th)?[-_. ]?(?<month>%2$s)[-_. ]?(?<year>%1$s)",
                    "(?<![a-z])(?<month>%2$s)[-_. ]?(?<day>\\d\\d?)(?:st|nd|rd|th)?,?[-_. ]?(?<year>%1$s)")
            .map(layout -> Pattern.compile("(?i)" + layout.formatted(YEAR, MONTH_NAME)))
            .toList();

    private static final Pattern SHORT_YEAR =
            Pattern.compile("(?i)(?<![\\dv]|\\d[-_.])(?<first>\\d\\d)(?<mark>[-_.])(?<middle>\\d\\d|" + MONTH_NAME
                    + ")\\k<mark>(?<last>\\d\\d)(?!\\d)");

    /** The lookahead keeps the year of a second date from being taken for hours and minutes. */
    private static final String LEAD = "(?i)(?<lead>[-_ .T]|[-_ ]T|[_ ]at[_ ]|)(?!" + YEAR + "[-_.]\\d\\d[-_.]\\d\\d)";

    private static final Pattern TIME = Pattern.compile(LEAD + "(?<hour>[01]\\d|2[0-3]|\\d(?=[:.]\\d\\d[:.]))"
            + "(?:[-_:.h]?(?<minute>[0-5]\\d)(?:[-_:.m]?(?<second>[0-5]\\d)"
            + "(?:(?:[.,]|(?=\\d{3}(?!\\d)))(?<fraction>\\d{1,9}))?)?|(?<=T\\d\\d))(?!\\d)"
            + "(?:[ _]?(?<half>[ap])m(?![a-z]))?(?<offset>Z(?![a-z])|[-+](?:0\\d|1[0-4])(?::?[0-5]\\d)(?!\\d))?");

    /**
     * Digits after a date that are as many as a time has. A counter of another length is never read as a time, so that
     * its files keep their order.
     */
    private static final Pattern LIKE_A_TIME =
            Pattern.compile(LEAD + "(?<digits>\\d\\d[-_:.h]?\\d\\d(?:\\d\\d(?:\\d{3})?)?)(?!\\d)");

    private static final String SAY_THE_LAYOUT =
            "; say how the names are dated, as in effective: {pattern: %s}, or load it with --as-of";

    /** The time that a name gives, whether it has a time of day or only a date, and where in the name it starts. */
    public record Dated(Instant time, boolean hasClock, int start) {}

    /** A stretch of a name that has the form of a date, with each day of the calendar that it can mean. */
    private record DateSpan(int start, int end, boolean yearFirst, List<LocalDate> readings) {}

    private FileDates() {}

    /** With a pattern, the name must hold it, and the rest of the name is disregarded. */
    public static Optional<Dated> in(String name, @Nullable NamePattern pattern, ZoneId zone) {
        List<Dated> found = all(name, pattern, zone);
        if (found.size() > 1) {
            throw new Refusal(
                    "the name holds two dates, %s and %s; rename the file, or load it with --as-of",
                    LocalDate.ofInstant(found.get(0).time(), zone),
                    LocalDate.ofInstant(found.get(1).time(), zone));
        }
        return found.stream().findFirst();
    }

    /** The same for a name that may give a range of days, which is as recent as its last. */
    public static Optional<Dated> lastIn(String name, @Nullable NamePattern pattern, ZoneId zone) {
        return all(name, pattern, zone).stream().max(Comparator.comparing(Dated::time));
    }

    private static List<Dated> all(String name, @Nullable NamePattern pattern, ZoneId zone) {
        List<Dated> found = pattern == null ? withoutPattern(name, zone) : pattern.findIn(name, zone);
        if (found.isEmpty() && pattern != null) {
            throw new Refusal("the name holds no date of the feed's effective.pattern, " + pattern.written()
                    + "; rename the file, or load it with --as-of");
        }
        return found;
    }

    /** The dates in a name of unknown layout, one for each different day. */
    private static List<Dated> withoutPattern(String name, ZoneId zone) {
        List<DateSpan> candidates = candidates(name);
        Matcher time = TIME.matcher(name);
        Map<LocalDate, Dated> found = new LinkedHashMap<>();
        int from = 0;
        for (DateSpan date : candidates) {
            boolean timed = time.region(date.end(), name.length()).lookingAt();
            if (date.start() < from || !(timed || endsHere(name, date)) || !isDay(name, date)) {
                continue;
            }
            from = timed ? time.end() : date.end();
            LocalDate day = onlyReading(name, date, candidates);
            WrittenTime written = timed
                    ? new WrittenTime(Times.at(day, ClockSpelling.uncheckedMicros(time)), offset(time))
                    : new WrittenTime(day.atStartOfDay(), null);
            found.merge(
                    day,
                    new Dated(written.zoned(zone).toInstant(), timed, date.start()),
                    (first, again) -> first.hasClock() || !timed ? first : again);
        }
        if (found.isEmpty()) {
            refuseShortYear(name);
        }
        return List.copyOf(found.values());
    }

    /** Every stretch of the name that has the form of a date, from left to right. */
    private static List<DateSpan> candidates(String name) {
        List<DateSpan> candidates = new ArrayList<>();
        for (Pattern form : Stream.of(List.of(YEAR_FIRST), YEAR_LAST, WITH_MONTH_NAME)
                .flatMap(List::stream)
                .toList()) {
            Matcher date = form.matcher(name);
            for (int from = 0; date.find(from); from = date.start() + 1) {
                Stream<LocalDate> swapped = YEAR_LAST.contains(form)
                        ? day(date.group("year"), date.group("day"), date.group("month"))
                        : Stream.empty();
                List<LocalDate> readings = Stream.concat(
                                day(date.group("year"), date.group("month"), date.group("day")), swapped)
                        .distinct()
                        .toList();
                candidates.add(new DateSpan(date.start(), date.end(), form.equals(YEAR_FIRST), readings));
            }
        }
        candidates.sort(Comparator.comparingInt(DateSpan::start));
        return candidates;
    }

    /** For a date with no time after it: false where it is only the start of a longer number. */
    private static boolean endsHere(String name, DateSpan date) {
        return date.end() == name.length()
                || !isAsciiNumeric(name.charAt(date.end()))
                || digitsAfter(name, date).isPresent();
    }

    /** Digits that are no date may well be a serial number, unless they are laid out as ISO 8601 lays out a date. */
    private static boolean isDay(String name, DateSpan date) {
        String written = name.substring(date.start(), date.end());
        if (date.readings().isEmpty() && date.yearFirst() && !StringUtils.isNumeric(written)) {
            throw new Refusal("the name holds " + written
                    + ", which is not a day of the calendar; rename the file, or load it with --as-of");
        }
        return !date.readings().isEmpty();
    }

    private static LocalDate onlyReading(String name, DateSpan date, List<DateSpan> all) {
        // In 01_02_2024_03_04 the year may end one date or start another.
        Stream<LocalDate> sharingTheYear = all.stream()
                .filter(other -> other.yearFirst() && other.start() > date.start() && other.start() < date.end())
                .flatMap(other -> other.readings().stream());
        List<LocalDate> readings = Stream.concat(date.readings().stream(), sharingTheYear)
                .distinct()
                .toList();
        if (readings.size() > 1) {
            throw new Refusal("the date in the name can be " + readings.get(0) + " or " + readings.get(1)
                    + SAY_THE_LAYOUT.formatted("dd-MM-yyyy"));
        }
        Optional<String> digits = digitsAfter(name, date);
        if (digits.isPresent()
                && !TIME.matcher(name).region(date.end(), name.length()).lookingAt()) {
            throw new Refusal("the digits after the date in the name, " + digits.get()
                    + ", are no time of day, while those of a name like it may be"
                    + SAY_THE_LAYOUT.formatted("yyyyMMdd"));
        }
        return readings.get(0);
    }

    private static Optional<String> digitsAfter(String name, DateSpan date) {
        Matcher digits = LIKE_A_TIME.matcher(name).region(date.end(), name.length());
        return digits.lookingAt() ? Optional.of(digits.group("digits")) : Optional.empty();
    }

    /** With two digits for the year, the year itself could stand at either end. */
    private static void refuseShortYear(String name) {
        for (Matcher date = SHORT_YEAR.matcher(name); date.find(); ) {
            String first = date.group("first");
            String middle = date.group("middle");
            String last = date.group("last");
            if (Stream.of(day(last, middle, first), day(last, first, middle), day(first, middle, last))
                    .anyMatch(reading -> reading.findAny().isPresent())) {
                throw new Refusal(
                        "the name holds " + date.group() + ", which may be a date with two digits for its year"
                                + SAY_THE_LAYOUT.formatted("dd-MM-yy") + "; effective: arrival disregards the name");
            }
        }
    }

    /** The day, or an empty stream if the calendar has no such day. */
    private static Stream<LocalDate> day(String year, String month, String day) {
        try {
            return Stream.of(LocalDate.of(year(year), DateSpelling.monthNumber(month), Integer.parseInt(day)));
        } catch (DateTimeException | NumberFormatException impossible) {
            return Stream.empty();
        }
    }

    /** Two digits fall in 1950 to 2049. */
    static int year(String digits) {
        int year = Integer.parseInt(digits);
        return digits.length() > 2 ? year : year + (year < 50 ? 2000 : 1900);
    }

    private static @Nullable ZoneOffset offset(Matcher time) {
        String offset = time.group("offset");
        // Outside the ISO form, a hyphen and four digits are more likely a sequence number.
        if (offset == null || (offset.startsWith("-") && !time.group("lead").equals("T"))) {
            return null;
        }
        return offset.length() == 1 ? ZoneOffset.UTC : ZoneOffset.of(offset);
    }
}
