package dev.dimload.dimension.keys;

import static java.util.Objects.requireNonNull;

import dev.dimload.dimension.table.VersionColumns;
import dev.dimload.feed.CalendarFeed;
import dev.dimload.history.Values;
import dev.dimload.history.Version;
import dev.dimload.load.BadRow;
import dev.dimload.load.CellReader;
import dev.dimload.problem.WrongSetup;
import dev.dimload.source.SourceRow;
import dev.dimload.warehouse.Catalog;
import dev.dimload.warehouse.Locks;
import dev.dimload.warehouse.Session;
import dev.dimload.warehouse.Table;
import dev.dimload.warehouse.TableColumn;
import dev.dimload.warehouse.TableDdl;
import java.time.LocalDate;
import java.time.temporal.ChronoUnit;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A calendar feed's table, with a row for each day under the surrogate key {@code yyyymmdd}. */
public final class CalendarTable implements SurrogateKeyResolver {
    /** {@code sql} computes it from the day {@code d}. */
    private record DayAttribute(String name, String type, String sql) {}

    private static final List<DayAttribute> ATTRIBUTES = List.of(
            new DayAttribute("date", "date", "d"),
            new DayAttribute("year", "smallint", "extract(year from d)"),
            new DayAttribute("quarter", "smallint", "extract(quarter from d)"),
            new DayAttribute("month", "smallint", "extract(month from d)"),
            new DayAttribute("month_name", "text", "to_char(d, 'FMMonth')"),
            new DayAttribute("day", "smallint", "extract(day from d)"),
            new DayAttribute("day_of_year", "smallint", "extract(doy from d)"),
            new DayAttribute("iso_year", "smallint", "extract(isoyear from d)"),
            new DayAttribute("iso_week", "smallint", "extract(week from d)"),
            new DayAttribute("weekday", "smallint", "extract(isodow from d)"),
            new DayAttribute("weekday_name", "text", "to_char(d, 'FMDay')"),
            new DayAttribute("is_weekend", "boolean", "extract(isodow from d) > 5"));

    private final Session session;
    private final CalendarFeed feed;
    private final Table table;
    private final TableColumn surrogate;

    private CalendarTable(Session session, CalendarFeed feed, Table table) {
        this.session = session;
        this.feed = feed;
        this.table = table;
        this.surrogate = table.column(feed.surrogate())
                .orElseThrow(() -> new WrongSetup(feed.name() + ".yaml: " + table.lacks(feed.surrogate())
                        + ". To use a date table of your own, look it up with table, key and surrogate instead"));
    }

    /** Creates the table if it is missing. */
    public static CalendarTable open(Session session, CalendarFeed feed) {
        return new CalendarTable(
                session, feed, Catalog.find(session, feed.table()).orElseGet(() -> create(session, feed)));
    }

    /** Adds the days that the table lacks, and tells how many. */
    public long fill() {
        long span = ChronoUnit.DAYS.between(feed.from(), feed.to());
        String tooFew = "select from %s where %s between %d and %d having count(*) <= %d"
                .formatted(table.sql(), surrogate.sql(), number(feed.from()), number(feed.to()), span);
        long added = session.exists(tooFew) ? insertMissingDays() : 0;
        table.checkNoneLeft(session, tooFew);
        return added;
    }

    @Override
    public String name() {
        return feed.name();
    }

    @Override
    public @Nullable Values key(SourceRow row, List<CellReader> cells) throws BadRow {
        CellReader cell = cells.get(0);
        LocalDate day = cell.day(row);
        if (day != null && (day.isBefore(feed.from()) || day.isAfter(feed.to()))) {
            String reason = "is outside the calendar, which runs from %s to %s; mend the date, or widen %s.yaml";
            throw new BadRow(cell.column(), cell.raw(row), reason.formatted(feed.from(), feed.to(), feed.name()));
        }
        return day == null ? null : new Values(new String[] {Integer.toString(number(day))});
    }

    @Override
    public List<List<Version>> find(List<Values> keys) {
        return keys.stream()
                .map(key -> List.of(SurrogateKeyResolver.timeless(Long.parseLong(requireNonNull(key.get(0))))))
                .toList();
    }

    @Override
    public boolean provideUnknown() {
        if (!SurrogateKeyResolver.hasUnknown(session, table, surrogate)) {
            Locks.addShared(session);
            session.update("insert into %1$s (%2$s) select %3$d where not exists (select from %1$s where %2$s = %3$d)"
                    .formatted(table.sql(), surrogate.sql(), VersionColumns.UNKNOWN));
        }
        return true;
    }

    private static Table create(Session session, CalendarFeed feed) {
        Locks.addShared(session);
        Map<String, String> columns = new LinkedHashMap<>(Map.of(feed.surrogate(), "integer primary key"));
        ATTRIBUTES.forEach(day -> columns.put(day.name(), day.type()));
        return Catalog.find(session, feed.table())
                .orElseGet(() -> TableDdl.create(session, feed.table(), columns, 100));
    }

    private long insertMissingDays() {
        Locks.addShared(session);
        Map<String, String> values = new LinkedHashMap<>(Map.of(surrogate.sql(), "id"));
        ATTRIBUTES.forEach(day -> table.column(day.name()).ifPresent(column -> values.put(column.sql(), day.sql())));
        String sql = """
                insert into %1$s (%3$s)
                select %4$s from generate_series(?::timestamp, ?::timestamp, '1 day') d, cast(to_char(d, 'YYYYMMDD') as integer) id
                where not exists (select from %1$s t where t.%2$s = id.id)""".formatted(
                table.sql(), surrogate.sql(), String.join(", ", values.keySet()), String.join(", ", values.values()));
        return session.update(sql, feed.from().toString(), feed.to().toString());
    }

    private static int number(LocalDate day) {
        return (day.getYear() * 100 + day.getMonthValue()) * 100 + day.getDayOfMonth();
    }
}
