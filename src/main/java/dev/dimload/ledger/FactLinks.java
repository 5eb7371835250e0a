package dev.dimload.ledger;

import dev.dimload.feed.TableName;
import dev.dimload.warehouse.Results;
import dev.dimload.warehouse.Session;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * {@code dimload.fact_link}: the stored fact columns that point at each dimension. They are kept here rather than read
 * from the feed files, so that facts follow the history after their feed file has gone.
 */
public final class FactLinks {
    private final Session session;

    /** {@code horizon} is no earlier than the time of any stored fact. */
    public record Link(
            String factFeed,
            String dimension,
            TableName table,
            String column,
            @Nullable String time,
            ZoneId zone,
            @Nullable Instant horizon) {}

    public FactLinks(Session session) {
        this.session = session;
    }

    public void enter(Link link) {
        session.update(
                """
                insert into dimload.fact_link as l values (?, ?, ?, ?, ?, ?, ?, ?)
                on conflict (table_schema, table_name, column_name) do update
                set fact_feed = excluded.fact_feed, dimension = excluded.dimension, time_column = excluded.time_column,
                    zone = excluded.zone, horizon = greatest(l.horizon, excluded.horizon)""",
                link.table().schema(),
                link.table().name(),
                link.column(),
                link.factFeed(),
                link.dimension(),
                link.time(),
                link.zone().getId(),
                link.horizon());
    }

    /** Those whose fact table is still there. */
    public List<Link> toDimension(String dimension) {
        return session.list("""
                select * from dimload.fact_link l where dimension = ? and exists (
                    select from pg_class c join pg_namespace n on n.oid = c.relnamespace
                    where c.relname = l.table_name::name and n.nspname = l.table_schema::name)""", FactLinks::read, dimension);
    }

    public List<Link> ofFacts(String factFeed) {
        return session.list("select * from dimload.fact_link where fact_feed = ?", FactLinks::read, factFeed);
    }

    void forget(String feed) {
        session.update("delete from dimload.fact_link where fact_feed = ?", feed);
        session.update("delete from dimload.forwarding where dimension = ?", feed);
    }

    private static Link read(ResultSet row) throws SQLException {
        return new Link(
                row.getString("fact_feed"),
                row.getString("dimension"),
                new TableName(row.getString("table_schema"), row.getString("table_name")),
                row.getString("column_name"),
                row.getString("time_column"),
                ZoneId.of(row.getString("zone")),
                Results.instant(row, "horizon"));
    }
}
