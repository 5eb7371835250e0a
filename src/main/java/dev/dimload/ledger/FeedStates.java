package dev.dimload.ledger;

import dev.dimload.warehouse.Results;
import dev.dimload.warehouse.Session;
import dev.dimload.warehouse.Table;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;

/** Reads and writes {@code dimload.state}, and takes a load out of force with all that was remembered for it. */
public final class FeedStates {
    private static final List<String> MEMORY = List.of("journal", "sighting", "created", "fact_block", "state");

    private final Session session;
    private final String feed;

    public FeedStates(Session session, String feed) {
        this.session = session;
        this.feed = feed;
    }

    public Optional<FeedState> latest() {
        return session.first(
                "select * from dimload.state where feed = ? order by load_id desc limit 1", FeedStates::read, feed);
    }

    /** The latest state, unless its table has since been dropped or emptied: then the feed starts afresh. */
    public Optional<FeedState> latestFor(Optional<Table> table, boolean hasRows) {
        Optional<FeedState> latest = latest();
        Optional<FeedState> valid = latest.filter(state ->
                table.filter(found -> found.name().toString().equals(state.table()))
                                .isPresent()
                        && (hasRows || !state.hasRows()));
        if (latest.isPresent() && valid.isEmpty()) {
            forget("any (array(select load_id from dimload.state where feed = ?))", feed);
            new FactLinks(session).forget(feed);
        }
        return valid;
    }

    public void enter(FeedState state) {
        FeedState.Shape shape = state.shape();
        session.update(
                "insert into dimload.state values (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                state.load(),
                feed,
                state.table(),
                shape.key(),
                shape.columns(),
                shape.rules(),
                shape.absent(),
                shape.fills(),
                shape.pending(),
                state.epoch(),
                state.horizon(),
                state.since(),
                state.lastSnapshot(),
                state.hasRows());
    }

    public void forget(long load) {
        forget("?", load);
    }

    private void forget(String loads, Object parameter) {
        MEMORY.forEach(table -> session.byIndex(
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
                row.getString("table_name"),
                shape(row),
                row.getLong("epoch"),
                Results.instant(row, "horizon"),
                Results.instant(row, "since"),
                Results.instant(row, "last_snapshot"),
                row.getBoolean("has_rows"));
    }
}
