package dev.dimload.ledger;

import com.carrotsearch.hppc.IntArrayList;
import dev.dimload.history.Field;
import dev.dimload.history.StoredMember;
import dev.dimload.history.UndoRecord;
import dev.dimload.history.Version;
import dev.dimload.warehouse.Session;
import dev.dimload.warehouse.Write;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.LongFunction;
import org.apache.commons.lang3.ArrayUtils;
import org.jspecify.annotations.Nullable;

/** {@code dimload.created}: the surrogate keys of new members. Such a member needs no journal entry until it changes. */
public record CreatedKeys(Session session, String feed, EarlierLoads loads) {
    private static final String RANGES = "select first_id, last_id, load_id from dimload.created where ";

    /** Consecutive keys, both ends included. */
    public record Range(long first, long last, long load) {}

    /** A new member's row, and the number under which the journal would file it. */
    public record Created(long id, long member, int digest) {}

    /** What a load wrote under one key. A load of format 1 left no digest. */
    public record FirstRow(long load, @Nullable Integer digest) {
        public boolean differsFrom(Version row, List<Field> fields) {
            return digest != null && digest != CreatedKeys.digest(row, fields);
        }
    }

    public static int digest(Version row, List<Field> fields) {
        return Long.hashCode(UndoRecord.digest(row, fields));
    }

    /** A statement for each run of consecutive keys. */
    public List<Write> insert(long load, List<Created> rows) {
        List<Write> writes = new ArrayList<>();
        for (int from = 0, to = 1; from < rows.size(); to++) {
            if (to == rows.size() || rows.get(to).id() != rows.get(to - 1).id() + 1) {
                List<Created> run = rows.subList(from, to);
                long[] members = run.stream().mapToLong(Created::member).toArray();
                int[] digests = run.stream().mapToInt(Created::digest).toArray();
                List<Object> values =
                        List.of(feed, load, run.get(0).id(), rows.get(to - 1).id(), members, digests);
                writes.add(new Write.Arrays(
                        "insert into dimload.created values (?, ?, ?, ?, ?, ?)", values, written -> {}));
                from = to;
            }
        }
        return writes;
    }

    public List<Range> ofLoad(long load) {
        return session.list(RANGES + "load_id = ?", CreatedKeys::read, load);
    }

    /** Tells, for any key from {@code least} to {@code greatest}, the load since the epoch that created it. */
    public Function<Long, Optional<StoredMember.Creation>> origins(long least, long greatest, long epoch) {
        String sql = RANGES + "feed = ? and last_id >= ? and first_id <= ? and load_id >= ?";
        NavigableMap<Long, Range> byFirst = new TreeMap<>();
        session.list(sql, CreatedKeys::read, feed, least, greatest, epoch)
                .forEach(range -> byFirst.put(range.first(), range));
        return id -> Optional.ofNullable(byFirst.floorEntry(id))
                .filter(range -> id <= range.getValue().last())
                .map(range -> loads.of(range.getValue().load()))
                .map(layout -> new StoredMember.Creation(id, layout.arrival(), layout.coverage()));
    }

    /** Tells the same with the row's digest, for the loads from {@code firstLoad} on. It holds four bytes a key. */
    public LongFunction<Optional<FirstRow>> firstRows(long least, long greatest, long firstLoad) {
        record Digests(Range range, IntArrayList digests) {}
        String sql =
                "select first_id, last_id, load_id, coalesce(digests, '{}') from dimload.created where feed = ? and last_id >= ? and first_id <= ? and load_id >= ?";
        NavigableMap<Long, Digests> byFirst = new TreeMap<>();
        Session.RowReader<Digests> read =
                row -> new Digests(read(row), IntArrayList.from(ArrayUtils.toPrimitive((Integer[])
                        row.getArray(4).getArray())));
        session.list(sql, read, feed, least, greatest, firstLoad)
                .forEach(found -> byFirst.put(found.range().first(), found));
        return id -> Optional.ofNullable(byFirst.floorEntry(id))
                .map(Map.Entry::getValue)
                .filter(found -> id <= found.range().last())
                .map(found -> new FirstRow(
                        found.range().load(),
                        found.digests().isEmpty()
                                ? null
                                : found.digests().get((int) (id - found.range().first()))));
    }

    public void replaceDigest(long id, int digest) {
        String sql =
                "update dimload.created set digests[(? - first_id + 1)::int] = ? where feed = ? and ? between first_id and last_id and digests is not null";
        session.update(sql, id, digest, feed, id);
    }

    private static Range read(ResultSet row) throws SQLException {
        return new Range(row.getLong("first_id"), row.getLong("last_id"), row.getLong("load_id"));
    }
}
