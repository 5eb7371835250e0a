package dev.dimload.dimension.table;

import static java.util.Objects.requireNonNull;

import dev.dimload.feed.DimensionFeed;
import dev.dimload.feed.SystemColumns.Role;
import dev.dimload.history.Period;
import dev.dimload.history.Rules.Validity;
import dev.dimload.history.Values;
import dev.dimload.history.Version;
import dev.dimload.problem.WrongSetup;
import dev.dimload.value.BadValue;
import dev.dimload.value.ColumnType;
import dev.dimload.value.MessageText;
import dev.dimload.value.Notation;
import dev.dimload.warehouse.KeyColumns;
import dev.dimload.warehouse.Sql;
import dev.dimload.warehouse.TableColumn;
import dev.dimload.warehouse.TimeColumn;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The columns that identify, date and flag a version, as far as the table has them. SQL here calls the table {@code t}. */
public final class VersionColumns {
    /** The surrogate key of the unknown member, which is no member of the feed. */
    public static final long UNKNOWN = -1;

    static final int END_CELL = 2;
    static final int CURRENT_CELL = 3;

    private final @Nullable TableColumn surrogate;
    private final @Nullable TimeColumn from;
    private final @Nullable TimeColumn to;
    private final @Nullable FlagColumn current;
    private final @Nullable FlagColumn inferred;
    private final @Nullable FlagColumn deleted;
    private final @Nullable String openEnd;
    private final Duration endStep;
    private final ZoneId zone;
    private final List<TableColumn> columns;

    VersionColumns(DimensionFeed feed, Function<Role, Optional<TableColumn>> find) {
        zone = feed.zone();
        surrogate = find.apply(Role.SURROGATE)
                .filter(column -> column.type().isExactNumber())
                .orElse(null);
        from = find.apply(Role.VALID_FROM).map(column -> time(column, zone)).orElse(null);
        endStep = feed.system().inclusiveEnd() == null
                ? Duration.ZERO
                : feed.system().inclusiveEnd().step();
        to = find.apply(Role.VALID_TO)
                .map(column -> end(time(column, zone), zone, endStep))
                .orElse(null);
        deleted = find.apply(Role.DELETED).map(FlagColumn::ofDeletion).orElse(null);
        current = find.apply(Role.CURRENT)
                .map(column -> currentFlag(column, feed.system().currentValues()))
                .orElse(null);
        inferred = find.apply(Role.INFERRED)
                .map(column -> FlagColumn.of(column, List.of()))
                .orElse(null);
        openEnd = to == null || feed.system().openEnd() == null
                ? null
                : openEnd(new TimeColumn(to.column(), zone), feed.system().openEnd(), zone);
        columns = Stream.of(
                        surrogate,
                        from == null ? null : from.column(),
                        to == null ? null : to.column(),
                        current == null ? null : current.column(),
                        inferred == null ? null : inferred.column())
                .filter(Objects::nonNull)
                .toList();
    }

    public Optional<TableColumn> surrogate() {
        return Optional.ofNullable(surrogate);
    }

    public Optional<TableColumn> validFrom() {
        return Optional.ofNullable(from).map(TimeColumn::column);
    }

    public boolean canInfer() {
        return surrogate != null && inferred != null;
    }

    boolean keepsHistory() {
        return current != null || (from != null && to != null);
    }

    /** Whether a new member's row says all that its first observation did, and so can stand in for it. */
    public boolean rowTellsOrigin() {
        return surrogate != null && from != null && from.isExact() && to != null && endStep.isZero();
    }

    Validity validity() {
        return new Validity(
                from == null ? null : time -> from.stored(onStep(time)),
                to == null ? null : time -> to.stored(onStep(time)));
    }

    /** How long before the next version's start a version ends. */
    public Duration endStep() {
        return endStep;
    }

    /** Between an inclusive end and the next start lies no version, so no time in that gap may start one. */
    private Instant onStep(Instant time) {
        if (endStep.isZero() || time.equals(Instant.MIN) || time.equals(Instant.MAX)) {
            return time;
        }
        ZonedDateTime local = time.atZone(zone);
        return endStep.toDays() > 0
                ? local.truncatedTo(ChronoUnit.DAYS).toInstant()
                : time.minusNanos(local.toLocalTime().toNanoOfDay() % endStep.toNanos());
    }

    public List<TableColumn> columns() {
        return columns;
    }

    /** Fills the cells from {@code start} on, in the order of {@link #columns}. */
    void write(Version version, @Nullable String[] cells, int start) {
        int cell = start;
        Period period = version.period();
        if (surrogate != null) {
            cells[cell++] = Long.toString(version.id());
        }
        if (from != null) {
            cells[cell++] = period.from() == null ? null : from.write(period.from());
        }
        if (to != null) {
            cells[cell++] = period.to() == null ? openEnd : to.write(period.to());
        }
        if (current != null) {
            cells[cell++] = current.write(period.current());
        }
        if (inferred != null) {
            cells[cell] = inferred.write(version.inferred());
        }
    }

    /** The expressions whose cells {@link #read} takes. */
    public List<String> selected() {
        String start = from == null ? "null::text" : from.column().text();
        return List.of(id() + "::text", start, endText(), isCurrent(), isInferred());
    }

    public Version read(@Nullable String[] cells, int start, @Nullable Values address, Values values) {
        String id = cells[start];
        String begins = cells[start + 1];
        String ends = cells[start + END_CELL];
        Period period = new Period(
                from == null || begins == null ? null : from.read(begins),
                to == null || ends == null || ends.equals(openEnd) ? null : to.read(ends),
                isTrue(cells[start + CURRENT_CELL]));
        return new Version(
                id == null ? Version.NO_ID : Long.parseLong(id), address, values, period, isTrue(cells[start + 4]));
    }

    public String id() {
        return surrogate == null ? "null::bigint" : "t." + surrogate.sql() + "::bigint";
    }

    /** The SQL twin of {@link Version#IN_TIME}, for versions that are not empty. A table without history has only the key to go by. */
    public String inTime() {
        return "%s, (%s)::int, %s".formatted(start(), isCurrent(), id());
    }

    public String isMember() {
        return surrogate == null ? "true" : "t." + surrogate.sql() + " is distinct from " + UNKNOWN;
    }

    public String isCurrent() {
        String latest = current != null ? current.isSet() : to != null ? isOpen() : "true";
        return deleted == null ? latest : "(" + latest + " and not " + deleted.isSet() + ")";
    }

    public String isInferred() {
        return inferred == null ? "false" : inferred.isSet();
    }

    String hasStrangeFlag() {
        return current == null ? "false" : current.isNeither();
    }

    String flagText() {
        return current == null ? "null::text" : current.column().text();
    }

    public String start() {
        return "coalesce(" + (from == null ? "null" : from.instantSql()) + ", '-infinity'::timestamptz)";
    }

    public String end() {
        return to == null
                ? "'infinity'::timestamptz"
                : "(case when %s then 'infinity' else coalesce(%s, 'infinity') end)"
                        .formatted(isOpen(), to.instantSql());
    }

    /** Nothing for a table that does not date its versions. */
    Optional<EndHabit> endHabit(KeyColumns key) {
        return from == null || to == null
                ? Optional.empty()
                : Optional.of(new EndHabit(key.table(), key.comparable(), from.column(), to.column(), zone));
    }

    String endText() {
        return to == null ? "null::text" : to.column().text();
    }

    public String isEmpty() {
        if (from == null || to == null) {
            return "false";
        }
        return endStep.isZero()
                ? "(t.%s = t.%s) is true"
                        .formatted(from.column().sql(), to.column().sql())
                : "(%s = %s)".formatted(start(), end());
    }

    /** A row that is meant to be open, but whose end is not the configured one. */
    String hasWrongEnd() {
        if (to == null) {
            return "false";
        }
        String meantOpen = current != null
                ? current.isSet()
                : "(t.%s <= now() + interval '2 days') is not true"
                        .formatted(to.column().sql());
        return "(" + meantOpen + " and not " + isOpen() + ")";
    }

    String wrongEnd(@Nullable String found) {
        return "its open version ends at %s, but the feed expects %s; set system.open_end, or mend the row"
                .formatted(found, openEnd);
    }

    static boolean isTrue(@Nullable String cell) {
        return cell != null && cell.charAt(0) == 't';
    }

    static TimeColumn time(TableColumn column, ZoneId zone) {
        if (!column.type().isPointInTime()) {
            throw new WrongSetup("the column " + column.name() + " is "
                    + column.type().sql() + ", but it must be a date or a timestamp");
        }
        return new TimeColumn(column, zone);
    }

    private static TimeColumn end(TimeColumn plain, ZoneId zone, Duration step) {
        if (!step.isZero() && step.compareTo(plain.resolution()) < 0) {
            throw new WrongSetup(
                    "system.inclusive_end is finer than the column %s (%s) can hold; choose a longer step",
                    plain.column().name(), plain.column().type());
        }
        return new TimeColumn(plain.column(), zone, step);
    }

    private String isOpen() {
        String column = "t." + requireNonNull(to).column().sql();
        return openEnd == null
                ? "(" + column + " is null)"
                : "(" + column + " is not distinct from " + Sql.literal(openEnd) + ")";
    }

    private static FlagColumn currentFlag(TableColumn column, List<String> values) {
        if (values.isEmpty() && column.type().kind() == ColumnType.Kind.TEXT) {
            throw new WrongSetup("the flag " + column.name()
                    + " is text, so say what it holds, as in system.current_values: [Y, N]");
        }
        return FlagColumn.of(column, values);
    }

    // As written, with no offset, a far end in a timestamptz column means UTC: it must not move with the feed's zone.
    private static String openEnd(TimeColumn to, String written, ZoneId zone) {
        if (written.equalsIgnoreCase("infinity")) {
            return "infinity";
        }
        try {
            boolean zoned = to.column().type().kind() == ColumnType.Kind.TIMESTAMPTZ;
            return to.write(Notation.plain(zoned ? ZoneOffset.UTC : zone).instant(written));
        } catch (BadValue bad) {
            throw new WrongSetup("system.open_end " + MessageText.value(written) + " " + bad.getMessage());
        }
    }

    /** A yes-or-no column of any type, with the two values that it holds as canonical text. */
    record FlagColumn(TableColumn column, String yes, String no) {

        /** Empty values mean the type's own pair. */
        static FlagColumn of(TableColumn column, List<String> values) {
            List<String> pair = values.isEmpty() ? usualPair(column) : values;
            try {
                Notation notation = Notation.plain(ZoneOffset.UTC);
                ColumnType type = column.type();
                return new FlagColumn(column, type.read(pair.get(0), notation), type.read(pair.get(1), notation));
            } catch (BadValue bad) {
                throw new WrongSetup(
                        "the values %s do not fit the column %s (%s): %s",
                        pair, column.name(), column.type().sql(), bad.getMessage());
            }
        }

        /** dbt writes its flag as text, in this spelling. */
        static FlagColumn ofDeletion(TableColumn column) {
            return of(column, column.type().kind() == ColumnType.Kind.TEXT ? List.of("True", "False") : List.of());
        }

        String write(boolean set) {
            return set ? yes : no;
        }

        /** Never null. */
        String isSet() {
            return holds(yes);
        }

        String isNeither() {
            return "t." + column.sql() + " is not null and not " + holds(yes) + " and not " + holds(no);
        }

        private String holds(String value) {
            if (column.type().kind() == ColumnType.Kind.BOOLEAN) {
                return "(t." + column.sql() + " is " + value + ")";
            }
            return "(lower(rtrim(" + column.text() + ")) is not distinct from lower(" + Sql.literal(value) + "))";
        }

        private static List<String> usualPair(TableColumn column) {
            return column.type().kind() == ColumnType.Kind.TEXT ? List.of("Y", "N") : List.of("1", "0");
        }
    }
}
