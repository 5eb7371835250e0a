package dev.dimload.value;

import dev.dimload.problem.Refusal;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Finds the date, and any time after it, in a file's name. */
public final class FileDates {
    private static final String YEAR = "(?:19|20)\\d\\d";
    private static final Pattern DATE =
            Pattern.compile("(?<!\\d)(?<year>" + YEAR + ")(?<mark>[-_.]?)(?<month>\\d\\d)\\k<mark>(?<day>\\d\\d)");

    /** The lookahead keeps the year of a second date from being taken for hours and minutes. */
    private static final Pattern TIME = Pattern.compile("(?i)(?<lead>[-_ .T]|[-_ ]T|[_ ]at[_ ]|)"
            + "(?!" + YEAR + "[-_.]\\d\\d[-_.]\\d\\d)(?<hour>[01]\\d|2[0-3]|\\d(?=[:.]\\d\\d[:.]))"
            + "(?:[-_:.h]?(?<minute>[0-5]\\d)(?:[-_:.m]?(?<second>[0-5]\\d)"
            + "(?:(?:[.,]|(?=\\d{3}(?!\\d)))(?<fraction>\\d{1,9}))?)?|(?<=T\\d\\d))(?!\\d)"
            + "(?:[ _]?(?<half>[ap])m(?![a-z]))?(?<offset>Z(?![a-z])|[-+](?:0\\d|1[0-4])(?::?[0-5]\\d)(?!\\d))?");

    private FileDates() {}

    public static Optional<Instant> in(String fileName, ZoneId zone) {
        Moment found = null;
        Matcher date = DATE.matcher(fileName);
        Matcher time = TIME.matcher(fileName);
        for (int from = 0; date.find(from); ) {
            boolean timed = time.region(date.end(), fileName.length()).lookingAt();
            from = timed ? time.end() : date.end();
            boolean insideNumber = from < fileName.length() && Texts.isDigit(fileName.charAt(from));
            LocalDate day = insideNumber ? null : day(date);
            if (day == null) {
                continue;
            }
            Moment moment = timed ? at(day, time) : new Moment(day.atStartOfDay(), null);
            if (found != null && !found.local().toLocalDate().equals(day)) {
                throw new Refusal("the name holds two dates, " + found.local().toLocalDate() + " and " + day
                        + "; rename the file, or load it with --as-of");
            }
            if (found == null || found.local().toLocalTime().equals(LocalTime.MIDNIGHT)) {
                found = moment;
            }
        }
        return Optional.ofNullable(found).map(moment -> moment.zoned(zone).toInstant());
    }

    /** Null for eight digits that are no date, since they may well be a serial number. */
    private static @Nullable LocalDate day(Matcher date) {
        try {
            return LocalDate.of(number(date, "year"), number(date, "month"), number(date, "day"));
        } catch (DateTimeException impossible) {
            if (date.group("mark").isEmpty()) {
                return null;
            }
            throw new Refusal(
                    "the name holds " + date.group()
                            + ", which is not a day of the calendar; rename the file, or load it with --as-of",
                    impossible);
        }
    }

    private static Moment at(LocalDate day, Matcher time) {
        int hour = number(time, "hour");
        String half = time.group("half");
        if (half != null && hour <= 12) {
            hour = hour % 12 + (half.equalsIgnoreCase("p") ? 12 : 0);
        }
        String fraction = time.group("fraction");
        long micros = ((hour * 60L + number(time, "minute")) * 60 + number(time, "second")) * 1_000_000
                + (fraction == null ? 0 : ClockSpelling.microsOf(Double.parseDouble("." + fraction)));
        return new Moment(Times.at(day, micros), offset(time));
    }

    private static @Nullable ZoneOffset offset(Matcher time) {
        String offset = time.group("offset");
        // Outside the ISO form, a hyphen and four digits are more likely a sequence number.
        if (offset == null || (offset.startsWith("-") && !time.group("lead").equals("T"))) {
            return null;
        }
        return offset.length() == 1 ? ZoneOffset.UTC : ZoneOffset.of(offset);
    }

    private static int number(Matcher parts, String group) {
        return parts.group(group) == null ? 0 : Integer.parseInt(parts.group(group));
    }
}
