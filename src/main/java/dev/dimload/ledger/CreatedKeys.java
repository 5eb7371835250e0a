package dev.dimload.ledger;

import static java.util.Objects.requireNonNull;

import dev.dimload.history.Field;
import dev.dimload.history.StoredMember;
import dev.dimload.history.UndoRecord;
import dev.dimload.history.Version;
import dev.dimload.warehouse.Session;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** {@code dimload.created}: the surrogate keys of new members. Such a member needs no journal entry until it changes. */
public record CreatedKeys(Session session, String feed, EarlierLoads loads) {

    /** Consecutive keys, both ends included. {@code digest} is the sum of their rows' {@link #digest}s, or null in format 1. */
    public record Range(
            long first, long last, long load, @Nullable Long digest) {}

    /** It differs if the row is edited, or trades its surrogate key with another. */
    public static long digest(Version row, List<Field> fields) {
        return UndoRecord.digest(row, fields) * (2 * row.id() + 1);
    }

    public void insert(List<Range> ranges) {
        if (!ranges.isEmpty()) {
            session.update(
                    "insert into dimload.created select ?, * from unnest(?::bigint[], ?::bigint[], ?::bigint[], ?::bigint[])",
                    feed,
                    ranges.stream().mapToLong(Range::load).toArray(),
                    ranges.stream().mapToLong(Range::first).toArray(),
                    ranges.stream().mapToLong(Range::last).toArray(),
                    ranges.stream()
                            .mapToLong(range -> requireNonNull(range.digest()))
                            .toArray());
        }
    }

    public List<Range> ofLoad(long load) {
        return session.list("select * from dimload.created where load_id = ?", CreatedKeys::read, load);
    }

    /** Tells, for any key from {@code least} to {@code greatest}, the load since the epoch that created it. */
    public Function<Long, Optional<StoredMember.Creation>> origins(long least, long greatest, long epoch) {
        String sql = "select * from dimload.created where feed = ? and last_id >= ? and first_id <= ? and load_id >= ?";
        List<Range> ranges = session.list(sql, CreatedKeys::read, feed, least, greatest, epoch);
        NavigableMap<Long, Range> byFirst = new TreeMap<>();
        ranges.forEach(range -> byFirst.put(range.first(), range));
        return id -> Optional.ofNullable(byFirst.floorEntry(id))
                .filter(range -> id <= range.getValue().last())
                .map(range -> loads.of(range.getValue().load()))
                .map(layout -> new StoredMember.Creation(id, layout.arrival(), layout.coverage()));
    }

    private static Range read(ResultSet row) throws SQLException {
        Long digest = row.getObject("digest", Long.class);
        return new Range(row.getLong("first_id"), row.getLong("last_id"), row.getLong("load_id"), digest);
    }
}
