package dev.dimload.feed.file;

import dev.dimload.feed.Globs;
import dev.dimload.feed.RowLimit;
import dev.dimload.value.BadValue;
import dev.dimload.value.Notation;
import java.math.BigDecimal;
import java.nio.charset.Charset;
import java.text.ParseException;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.Date;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;
import org.quartz.CronExpression;

/** Parses the values of settings: durations, limits, dates, zones, encodings, patterns and schedules. */
final class SettingValues {
    private static final Pattern DURATION = Pattern.compile("(\\d{1,9}(?:\\.\\d{1,3})?) *(ms|s|m|h)");
    private static final Map<String, Integer> MILLIS = Map.of("ms", 1, "s", 1000, "m", 60_000, "h", 3_600_000);
    private static final Pattern SHARE = Pattern.compile("(\\d{1,3}(?:\\.\\d{1,9})?) *%");

    private static final String CRON_FIELDS = "second, minute, hour, day of month, month and day of week";
    private static final String CRON_EXAMPLE = "\"0 30 2 * * ?\" for 02:30 every day";

    private SettingValues() {}

    /**
     * Parses a setting. A parser's message may repeat the value, so a value that may be secret is only said not to be
     * {@code wanted}.
     */
    static <T> Optional<T> checked(Setting setting, BadValue.Parser<T> parser, String wanted) {
        return setting.text().flatMap(text -> {
            try {
                return Optional.of(parser.of(text));
            } catch (BadValue e) {
                String reason = setting.isSafeToShow() ? e.getMessage() : "is not " + wanted;
                return setting.refuse(setting.shown() + " " + reason + (reason.matches(".*[.?]") ? "" : "."));
            }
        });
    }

    static Optional<String> dateFormat(Setting setting) {
        return checked(setting, Notation::checkDateFormat, "a date format");
    }

    static Optional<Duration> duration(Setting setting) {
        return setting.as(
                SettingValues::parseDuration, "a length of time. Give a number and a unit, as in 500ms, 2s or 5m.");
    }

    /** Only whole days, so that "6m" cannot be taken for minutes where months were meant. */
    static Optional<Duration> days(Setting setting) {
        return setting.as(
                text -> Optional.of(text)
                        .filter(days -> days.matches("(?i)\\d{1,5} *d"))
                        .map(days -> Duration.ofDays(Long.parseLong(StringUtils.getDigits(days)))),
                "a number of days. Write it as in 90d.");
    }

    private static Optional<Duration> parseDuration(String text) {
        Matcher parts = DURATION.matcher(text.equals("0") ? "0s" : text.toLowerCase(Locale.ROOT));
        if (!parts.matches()) {
            return Optional.empty();
        }
        BigDecimal unit = BigDecimal.valueOf(MILLIS.getOrDefault(parts.group(2), 1));
        return Optional.of(
                Duration.ofMillis(new BigDecimal(parts.group(1)).multiply(unit).longValue()));
    }

    static Optional<RowLimit> limit(Setting setting) {
        return setting.as(
                SettingValues::parseLimit, "a limit. Give a whole number of rows, or a share from 0% to 100%.");
    }

    private static Optional<RowLimit> parseLimit(String text) {
        Matcher share = SHARE.matcher(text);
        if (share.matches()) {
            return Optional.of(new BigDecimal(share.group(1)))
                    .filter(amount -> amount.compareTo(BigDecimal.valueOf(100)) <= 0)
                    .map(amount -> new RowLimit(amount, true));
        }
        return text.matches("\\d{1,18}") ? Optional.of(new RowLimit(new BigDecimal(text), false)) : Optional.empty();
    }

    static Optional<Integer> count(Setting setting) {
        return number(setting, "\\d{1,4}", "a number of rows. Give a whole number from 0 to 9999.");
    }

    static Optional<Integer> year(Setting setting) {
        return number(setting, "[12]\\d{3}", "a year. Give one of four digits, such as 1930.");
    }

    private static Optional<Integer> number(Setting setting, String digits, String wanted) {
        return setting.as(text -> text.matches(digits) ? Optional.of(Integer.valueOf(text)) : Optional.empty(), wanted);
    }

    static Optional<LocalDate> date(Setting setting) {
        return setting.as(SettingValues::parseDate, "a date. Write it as in 2024-01-31.");
    }

    private static Optional<LocalDate> parseDate(String text) {
        try {
            return Optional.of(LocalDate.parse(text)).filter(date -> date.getYear() >= 1 && date.getYear() <= 9999);
        } catch (DateTimeException e) {
            return Optional.empty();
        }
    }

    static Optional<ZoneId> zone(Setting setting) {
        return setting.text().map(String::strip).flatMap(text -> {
            try {
                return Optional.of(ZoneId.of(text));
            } catch (DateTimeException e) {
                Set<String> known = new TreeSet<>(ZoneId.getAvailableZoneIds());
                return known.stream()
                        .filter(text::equalsIgnoreCase)
                        .findFirst()
                        .map(ZoneId::of)
                        .or(() -> setting.refuse(setting.shown()
                                + " is not a time zone. Give a name such as UTC or Europe/Paris."
                                + (setting.isSafeToShow() ? Setting.suggestion(text, known) : "")));
            }
        });
    }

    static Optional<Charset> charset(Setting setting) {
        return setting.as(
                SettingValues::parseCharset, "an encoding. Give a name such as UTF-8, UTF-16LE or windows-1252.");
    }

    private static Optional<Charset> parseCharset(String text) {
        try {
            return Optional.of(Charset.forName(text));
        } catch (IllegalArgumentException e) {
            return Optional.empty();
        }
    }

    static Globs globs(Setting setting) {
        String wanted =
                "a pattern for file names. Give one such as \"full_*.csv\", with no folder, and close every bracket.";
        List<String> patterns = setting.someItems().stream()
                .flatMap(item -> item.as(text -> Optional.of(text).filter(Globs::isValid), wanted).stream())
                .toList();
        return new Globs(patterns);
    }

    /** Checks a schedule as Quartz will read it. */
    static Optional<String> schedule(Setting setting) {
        return setting.text().map(String::strip).flatMap(text -> checkSchedule(text, setting));
    }

    private static Optional<String> checkSchedule(String text, Setting setting) {
        List<String> fields = List.of(text.split("\\s+"));
        if (fields.size() == 5) {
            // Unix cron and Quartz number the weekdays differently, so only a schedule for every day is translated.
            String translated = "0 " + String.join(" ", fields.subList(0, 4)) + " ?";
            boolean same =
                    setting.isSafeToShow() && fields.get(4).equals("*") && CronExpression.isValidExpression(translated);
            return setting.refuse(
                    setting.shown() + " has the five fields of Unix cron, and Quartz takes six: " + CRON_FIELDS
                            + ", with ? for one of the two days. "
                            + (same ? "Write \"" + translated + "\"." : "Write it as in \"0 30 2 ? * MON-FRI\"."));
        }
        try {
            if (new CronExpression(text).getNextValidTimeAfter(Date.from(Instant.now())) == null) {
                return setting.refuse(setting.shown() + " never comes round. Check its day, month and year.");
            }
            return Optional.of(text);
        } catch (ParseException | IllegalArgumentException | IndexOutOfBoundsException e) {
            return setting.refuse(setting.shown() + " is not a Quartz cron expression. Give " + CRON_FIELDS
                    + ", with ? for one of the two days, as in " + CRON_EXAMPLE + ".");
        }
    }
}
