package dev.dimload.ledger;

import dev.dimload.history.Outcome;
import dev.dimload.warehouse.Results;
import dev.dimload.warehouse.Session;
import dev.dimload.warehouse.Sql;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The sums of all of a feed's loads. They never fall: a load that was undone still counts as loaded.
 *
 * @param lastSuccess the end of the latest load that was loaded and not undone
 */
public record FeedTotals(
        long loaded,
        long skipped,
        long failed,
        Counts rows,
        @Nullable Instant lastSuccess) {
    public static final FeedTotals NONE = new FeedTotals(0, 0, 0, Counts.NONE, null);

    /** By feed. It reads the whole ledger. */
    public static Map<String, FeedTotals> all(Session session) {
        String sql = """
                select feed, count(*) filter (where status in ('loaded', 'undone')) as loaded,
                       count(*) filter (where status = 'skipped') as skipped,
                       count(*) filter (where status = 'failed') as failed,
                       max(started_at + millis * interval '1 millisecond') filter (where status = 'loaded') as last_success,
                       sum(rows_read) as rows_read, %s
                from dimload.load group by feed""".formatted(Sql.list(
                List.of(Outcome.values()), outcome -> "sum(rows_%1$s) as rows_%1$s".formatted(outcome.label())));
        return session.map(sql, FeedTotals::read);
    }

    private static FeedTotals read(ResultSet row) throws SQLException {
        return new FeedTotals(
                row.getLong("loaded"),
                row.getLong("skipped"),
                row.getLong("failed"),
                Counts.read(row),
                Results.instant(row, "last_success"));
    }
}
