package dev.dimload.warehouse;

import dev.dimload.value.ColumnType;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.temporal.ChronoField;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A date or timestamp column, read and written as instants. One with no offset holds the feed's local time. */
public final class TimeColumn {
    private static final Pattern DIGITS = Pattern.compile("\\((\\d)\\)");
    private static final DateTimeFormatter LOCAL = new DateTimeFormatterBuilder()
            .appendPattern("uuuu-MM-dd HH:mm:ss")
            .appendFraction(ChronoField.NANO_OF_SECOND, 0, 6, true)
            .toFormatter(Locale.ROOT);
    private static final int CACHED = 4096;

    /** PostgreSQL takes these for abbreviations, which have no summer time. The tz database links them to these cities. */
    private static final Map<String, String> ALSO_ABBREVIATIONS =
            Map.of("CET", "Europe/Brussels", "MET", "Europe/Brussels", "EET", "Europe/Athens", "WET", "Europe/Lisbon");

    private final TableColumn column;
    private final ZoneId zone;
    private final int nanosPerStep;
    private final Duration early;
    // Most rows share their times with many others, and converting them is what a row would spend most on.
    private final Map<String, Instant> read = new ConcurrentHashMap<>();
    private final Map<Instant, String> written = new ConcurrentHashMap<>();

    public TimeColumn(TableColumn column, ZoneId zone) {
        this(column, zone, Duration.ZERO);
    }

    /** For a column that holds each time this much too early on the clock, as an inclusive end does. */
    public TimeColumn(TableColumn column, ZoneId zone, Duration early) {
        this.column = column;
        this.zone = zone;
        this.early = early;
        Matcher digits = DIGITS.matcher(column.type().sql());
        this.nanosPerStep = (int) Math.pow(10, 9 - (digits.find() ? Integer.parseInt(digits.group(1)) : 6));
    }

    /** SQL for the instant that {@link #read} gives for this column of the relation {@code t}. */
    public String instantSql() {
        String value = "t." + column.sql();
        String shift = early.isZero() ? "" : " + interval '" + early + "'";
        // PostgreSQL would read an offset such as +02:00 as a POSIX zone, with the opposite sign.
        String named = zone.normalized() instanceof ZoneOffset offset
                ? "interval '" + offset.getTotalSeconds() + " seconds'"
                : Sql.literal(ALSO_ABBREVIATIONS.getOrDefault(zone.getId(), zone.getId()));
        if (!hasOffset()) {
            return "((" + value + "::timestamp" + shift + ") at time zone " + named + ")";
        }
        return early.toDays() == 0
                ? "(" + value + shift + ")"
                : "(((" + value + " at time zone " + named + ")" + shift + ") at time zone " + named + ")";
    }

    /** The least difference between two times that the column can hold. */
    public Duration resolution() {
        return column.type().kind() == ColumnType.Kind.DATE ? Duration.ofDays(1) : Duration.ofNanos(nanosPerStep);
    }

    public TableColumn column() {
        return column;
    }

    public boolean isExact() {
        return hasOffset() && nanosPerStep == 1000 && early.isZero();
    }

    /** The time as it comes back from this column. */
    public Instant stored(Instant time) {
        return isExact() ? time : read(write(time));
    }

    public Instant read(String text) {
        return cached(read, text, this::parse);
    }

    public String write(Instant time) {
        return cached(written, time, this::format);
    }

    private Instant parse(String text) {
        if (text.equals("-infinity") || text.endsWith("BC")) {
            return Instant.MIN;
        }
        if (text.indexOf('-') != 4) {
            return Instant.MAX;
        }
        LocalDate day = LocalDate.parse(text.substring(0, 10));
        LocalTime time = text.length() == 10
                ? LocalTime.MIDNIGHT
                : LocalTime.parse(text.substring(11).replace("+00", ""));
        if (hasOffset()) {
            return shifted(day.atTime(time).toInstant(ZoneOffset.UTC), early);
        }
        // Of an hour that the clocks repeat, PostgreSQL takes the later.
        return day.atTime(time)
                .plus(early)
                .atZone(zone)
                .withLaterOffsetAtOverlap()
                .toInstant();
    }

    /** Whole days go by the calendar, so that a change of the clocks does not move the time of day. */
    private Instant shifted(Instant time, Duration by) {
        return time.atZone(zone)
                .plusDays(by.toDays())
                .plus(by.minusDays(by.toDays()))
                .toInstant();
    }

    private boolean hasOffset() {
        return column.type().kind() == ColumnType.Kind.TIMESTAMPTZ;
    }

    private String format(Instant time) {
        if (time.equals(Instant.MIN) || time.equals(Instant.MAX)) {
            return time.equals(Instant.MIN) ? "-infinity" : "infinity";
        }
        LocalDateTime local = hasOffset()
                ? LocalDateTime.ofInstant(shifted(time, early.negated()), ZoneOffset.UTC)
                : LocalDateTime.ofInstant(time, zone).minus(early);
        String text = LOCAL.format(local.minusNanos(local.get(ChronoField.NANO_OF_SECOND) % nanosPerStep));
        return switch (column.type().kind()) {
            case DATE -> text.substring(0, 10);
            case TIMESTAMPTZ -> text + "+00";
            default -> text;
        };
    }

    private static <K, V> V cached(Map<K, V> cache, K key, Function<K, V> convert) {
        V value = cache.get(key);
        if (value == null) {
            if (cache.size() > CACHED) {
                cache.clear();
            }
            value = convert.apply(key);
            cache.put(key, value);
        }
        return value;
    }
}
