package dev.dimload.ledger;

import dev.dimload.warehouse.Results;
import dev.dimload.warehouse.Session;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Reads and writes {@code dimload.state}, and takes a load out of force with all that was remembered for it. */
public record FeedStates(Session session, String feed) {
    private static final List<String> TABLES_BY_LOAD = List.of("journal", "sighting", "created", "fact_block", "state");

    public Optional<FeedState> latest() {
        return session.first(
                "select * from dimload.state where feed = ? order by load_id desc limit 1", FeedStates::read, feed);
    }

    /** From the name that a column had at the latest load to the one that it has now, where they differ. */
    public Map<String, String> renamedSinceLatest() {
        return session.map("""
                select u.* from (select * from dimload.state where feed = ? order by load_id desc limit 1) s,
                  unnest(written_as, columns) as u(old, new) where old <> new""", row -> row.getString(2), feed);
    }

    /** For a feed whose table is gone. Its loads stay in the ledger, but none is in force. */
    public void forgetAll() {
        forget("any (array(select load_id from dimload.state where feed = ?))", feed);
        new FactLinks(session).forget(feed);
        session.update("delete from dimload.forwarding where dimension = ?", feed);
        session.update("delete from dimload.known_table where feed = ?", feed);
    }

    public void insert(FeedState state) {
        FeedState.Shape shape = state.shape();
        session.update(
                "insert into dimload.state values (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                state.load(),
                feed,
                shape.key(),
                shape.columns(),
                shape.rules(),
                shape.absent(),
                shape.fills(),
                shape.pending(),
                state.epoch(),
                state.highWaterMark(),
                state.since(),
                state.lastSnapshot(),
                state.hasRows());
    }

    public void forget(long load) {
        forget("?", load);
    }

    private void forget(String loads, Object parameter) {
        TABLES_BY_LOAD.forEach(table -> session.byIndex(
                () -> session.update("delete from dimload." + table + " where load_id = " + loads, parameter)));
    }

    static FeedState.Shape shape(ResultSet row) throws SQLException {
        return new FeedState.Shape(
                Results.texts(row, "key"),
                Results.texts(row, "columns"),
                Results.texts(row, "rules"),
                Results.texts(row, "absent"),
                Results.texts(row, "fills"),
                Results.texts(row, "pending"));
    }

    private static FeedState read(ResultSet row) throws SQLException {
        return new FeedState(
                row.getLong("load_id"),
                shape(row),
                row.getLong("epoch"),
                Results.instant(row, "horizon"),
                Results.instant(row, "since"),
                Results.instant(row, "last_snapshot"),
                row.getBoolean("has_rows"));
    }
}
