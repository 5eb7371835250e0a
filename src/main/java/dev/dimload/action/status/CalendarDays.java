package dev.dimload.action.status;

import dev.dimload.feed.CalendarFeed;
import dev.dimload.warehouse.Catalog;
import dev.dimload.warehouse.Session;
import java.time.temporal.ChronoUnit;

/** How many of a calendar's days its table has. */
public record CalendarDays(long stored, long wanted) {
    public static CalendarDays of(Session session, CalendarFeed feed) {
        String sql =
                "select count(*) from %s where %s between to_char(?::date, 'YYYYMMDD')::int and to_char(?::date, 'YYYYMMDD')::int";
        long stored = Catalog.find(session, feed.table())
                .flatMap(table -> table.column(feed.surrogate()).map(key -> sql.formatted(table.sql(), key.sql())))
                .map(count ->
                        session.number(count, feed.from().toString(), feed.to().toString()))
                .orElse(0L);
        return new CalendarDays(stored, ChronoUnit.DAYS.between(feed.from(), feed.to()) + 1);
    }

    public boolean isFilled() {
        return stored >= wanted;
    }
}
