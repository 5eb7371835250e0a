package dev.dimload.ledger;

import dev.dimload.warehouse.Results;
import dev.dimload.warehouse.Session;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** {@code dimload.repair}: what was done to a feed beside loading it. */
public record Repairs(Session session) {
    public enum Action {
        REPLAY,
        UNDO,
        ERASE,
        LIFT,
        PRUNE;

        public String label() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /** {@code user} is the database role. */
    public record Repair(String feed, String action, Instant time, String user, String summary) {}

    /** The summary is shown to whoever sees the status, so it holds no values of rows. */
    public void insert(String feed, Action action, String summary) {
        session.update(
                "insert into dimload.repair (feed, kind, summary) values (?, ?, ?)", feed, action.label(), summary);
    }

    /** Newest first. */
    public List<Repair> recent(@Nullable String feed, int limit) {
        String sql = "select * from dimload.repair where coalesce(feed = ?, true) order by id desc limit ?";
        return session.list(sql, Repairs::read, feed, limit);
    }

    private static Repair read(ResultSet row) throws SQLException {
        Instant time = Results.requiredInstant(row, "done_at");
        return new Repair(
                row.getString("feed"), row.getString("kind"), time, row.getString("done_by"), row.getString("summary"));
    }
}
