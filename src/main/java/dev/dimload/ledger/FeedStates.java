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

    private static final String SHAPES =
            "(select feed, columns, rules from dimload.state union all select feed, columns, rules from dimload.former_shape) s";

    public Optional<FeedState> latest() {
        return session.first(
                "select * from dimload.state where feed = ? order by load_id desc limit 1", FeedStates::read, feed);
    }

    /** The columns that any load in force wrote, before a replay or since. */
    public List<String> everLoaded() {
        return session.texts("select distinct unnest(columns) from " + SHAPES + " where feed = ? order by 1", feed);
    }

    /** Enters them among the columns that loads have written, so that replay and erase know them once the lookups are gone. */
    public void insertLookupColumns(List<String> columns) {
        session.update(
                "insert into dimload.former_shape select ?, ?::text[], '{}'::text[], null::bigint except select * from dimload.former_shape",
                feed,
                columns);
    }

    /** The rules that any column has had. */
    List<String> everyRule() {
        return session.texts("select distinct unnest(rules) from " + SHAPES + " where feed = ?", feed);
    }

    /** Takes this load and all after it out of force, to be loaded again under another shape. */
    public void forgetForReplay(long load) {
        session.update("""
                insert into dimload.former_shape
                select feed, columns, rules, load_id from dimload.state where feed = ? and load_id >= ?
                except select * from dimload.former_shape""", feed, load);
        forgetSince(load);
    }

    /** The columns that this load or a later one once wrote, and was then done again without. */
    public List<String> forgottenSince(long load) {
        return session.texts("""
                select distinct name
                from dimload.former_shape former join dimload.state using (feed, load_id), unnest(former.columns) as name
                where feed = ? and load_id >= ? and name <> all (state.columns)""", feed, load);
    }

    /** The columns that a load had before any replay of it. */
    List<String> formerColumnsOf(long load) {
        return session.texts("select unnest(columns) from dimload.former_shape where load_id = ?", load);
    }

    /** The Type 3 and Type 6 companions that a column has had. */
    public List<String> companionsOf(String column) {
        List<String> rules = everyRule();
        return everLoaded().stream()
                .filter(name -> rules.stream()
                        .anyMatch(rule -> rule.startsWith(column + "=")
                                && (rule + " ").contains(" " + name.replace('=', ' ') + " ")))
                .toList();
    }

    /** From each column that has held a Type 6 column's current value to that column. */
    public Map<String, String> currentValueColumns() {
        return session.map(
                "select distinct parts[2], parts[1] from " + SHAPES
                        + ", unnest(rules) as rule, regexp_match(rule, '^(.+)=6 ([^=]+)$') as parts where feed = ? and parts is not null",
                row -> row.getString(2),
                feed);
    }

    /** Of the loads in force, the oldest first. */
    public List<FeedState> all() {
        return session.list("select * from dimload.state where feed = ? order by load_id", FeedStates::read, feed);
    }

    /** From the name that a column had at the latest load to the one that it has now, where they differ. */
    public Map<String, String> renamedSinceLatest() {
        return session.map("""
                select u.* from (select * from dimload.state where feed = ? order by load_id desc limit 1) s,
                  unnest(written_as, columns) as u(old, new) where old <> new""", row -> row.getString(2), feed);
    }

    /** For a feed whose table is gone. Its loads stay in the ledger, but none is in force. */
    public void forgetAll() {
        forgetSince(0);
        new IssuedKeys(session, feed).forgetAllPlaceholders();
        session.update("delete from dimload.former_shape where feed = ?", feed);
        new FormerValues(session, feed).forgetUnneeded();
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

    /** Takes this load and all after it out of force. */
    public void forgetSince(long load) {
        String loads =
                " where load_id = any (array(select load_id from dimload.state where feed = ? and load_id >= ?))";
        TABLES_BY_LOAD.forEach(
                table -> session.byIndex(() -> session.update("delete from dimload." + table + loads, feed, load)));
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
