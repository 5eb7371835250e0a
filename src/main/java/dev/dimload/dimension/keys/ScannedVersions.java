package dev.dimload.dimension.keys;

import com.carrotsearch.hppc.LongArrayList;
import com.carrotsearch.hppc.LongLongHashMap;
import com.carrotsearch.hppc.LongObjectHashMap;
import com.carrotsearch.hppc.cursors.LongObjectCursor;
import dev.dimload.dimension.table.DimensionTable;
import dev.dimload.history.Key;
import dev.dimload.history.Values;
import dev.dimload.history.Version;
import dev.dimload.history.VersionSelector;
import dev.dimload.load.Chunk;
import dev.dimload.source.LazyIterator;
import dev.dimload.warehouse.Results;
import dev.dimload.warehouse.Session;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.ToLongFunction;

/**
 * The versions of a dimension's members by the hash of their key, from one scan. For a large fact file that is far quicker
 * than a probe for each key. A member that is not here, such as a placeholder, is looked up.
 */
final class ScannedVersions {
    private static final long LOOK_UP = Long.MIN_VALUE;
    private static final int BYTES_A_MEMBER = 48;
    private static final int BYTES_A_VERSION = 200;

    private final ToLongFunction<Values> memberOf;
    private final LongLongHashMap onlyVersions;
    private final LongObjectHashMap<List<Version>> histories = new LongObjectHashMap<>();

    private record Row(long member, long id, boolean inferred) {}

    private ScannedVersions(Key key, long members) {
        this.memberOf = key.hasher(0);
        this.onlyVersions = new LongLongHashMap((int) members);
    }

    /** Nothing where the dimension is too large for a tenth of the heap. The longer histories may take another. */
    static Optional<ScannedVersions> scan(Session session, DimensionTable dimension) {
        long budget = Runtime.getRuntime().maxMemory() / 10;
        long most = budget / BYTES_A_MEMBER;
        if (dimension.table().estimatedRows() > most) {
            return Optional.empty();
        }
        ScannedVersions versions =
                new ScannedVersions(dimension.rules().key(), dimension.table().estimatedRows());
        int parts = dimension.key().size();
        String sql = "select {keyTexts}, {id}, {isInferred} from {table} t where {isMember} and not {isEmpty} limit {}";
        Iterator<Row> rows = session.cursor(
                dimension.sql(sql, most + 1),
                row -> new Row(
                        versions.memberOf.applyAsLong(Results.values(row, parts)),
                        row.getLong(parts + 1),
                        row.getBoolean(parts + 2)));
        LongArrayList ofHistories = new LongArrayList();
        LongAdder read = new LongAdder();
        // In batches, since reads of so large a map overlap only in a loop that does nothing else.
        LazyIterator.batches(rows, Chunk.MOST_ROWS).forEachRemaining(batch -> {
            batch.forEach(row -> versions.add(row, ofHistories));
            read.add(batch.size());
        });
        if (read.sum() > most) {
            return Optional.empty();
        }
        if (!ofHistories.isEmpty() && ofHistories.size() <= budget / BYTES_A_VERSION) {
            // In the order of the index, and roughly of the table's pages.
            versions.readHistories(
                    session,
                    dimension,
                    Arrays.stream(ofHistories.toArray()).sorted().toArray());
        }
        return Optional.of(versions);
    }

    /** For each key, the versions that a fact can take; none where the member must be looked up. */
    List<List<Version>> find(List<Values> keys) {
        long[] members = keys.stream().mapToLong(memberOf).toArray();
        long[] ids = new long[members.length];
        Arrays.setAll(ids, i -> onlyVersions.getOrDefault(members[i], LOOK_UP));
        List<List<Version>> found = new ArrayList<>(ids.length);
        for (int i = 0; i < ids.length; i++) {
            found.add(
                    ids[i] == LOOK_UP
                            ? histories.getOrDefault(members[i], List.of())
                            : List.of(SurrogateKeyResolver.timeless(ids[i])));
        }
        return found;
    }

    private void add(Row row, LongArrayList ofHistories) {
        int index = onlyVersions.indexOf(row.member());
        if (!onlyVersions.indexExists(index)) {
            onlyVersions.indexInsert(index, row.member(), row.inferred() ? LOOK_UP : row.id());
            return;
        }
        long earlier = onlyVersions.indexReplace(index, LOOK_UP);
        if (earlier != LOOK_UP) {
            ofHistories.add(earlier);
        }
        if (!row.inferred()) {
            ofHistories.add(row.id());
        }
    }

    private void readHistories(Session session, DimensionTable dimension, long[] ids) {
        int parts = dimension.key().size();
        List<String> selected = dimension.system().selected();
        String sql =
                "select {keyTexts}, {} from {table} t join unnest(?::bigint[]) as u(id) on t.{surrogate} = u.id where not {isEmpty}";
        session.cursor(
                        dimension.sql(sql, String.join(", ", selected)),
                        row -> Results.cells(row, parts + selected.size()),
                        ids)
                .forEachRemaining(cells -> {
                    long member = memberOf.applyAsLong(new Values(cells));
                    List<Version> history = histories.getOrDefault(member, new ArrayList<>(2));
                    history.add(dimension.system().read(cells, parts, null, Values.NONE));
                    histories.put(member, history);
                });
        for (LongObjectCursor<List<Version>> history : histories) {
            histories.indexReplace(history.index, VersionSelector.candidates(history.value));
        }
    }
}
