package dev.dimload.dimension.keys;

import com.carrotsearch.hppc.LongLongHashMap;
import dev.dimload.dimension.table.DimensionTable;
import dev.dimload.history.Key;
import dev.dimload.history.Values;
import dev.dimload.history.Version;
import dev.dimload.warehouse.Results;
import dev.dimload.warehouse.Session;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;

/**
 * The surrogate keys of a dimension's members that have just one real version, by key hash, from one scan. For a large
 * fact file that is far quicker than a probe for each key. A member that is not here is looked up.
 */
final class SingleVersions {
    private static final long LOOK_UP = Long.MIN_VALUE;
    private static final int BYTES_A_MEMBER = 48;

    private final Key key;
    private final LongLongHashMap ids;

    private SingleVersions(Key key, long members) {
        this.key = key;
        this.ids = new LongLongHashMap((int) members);
    }

    /** Nothing where the dimension is too large for a tenth of the heap. */
    static Optional<SingleVersions> scan(Session session, DimensionTable dimension) {
        long most = Runtime.getRuntime().maxMemory() / 10 / BYTES_A_MEMBER;
        if (dimension.table().estimatedRows() > most) {
            return Optional.empty();
        }
        SingleVersions versions =
                new SingleVersions(dimension.rules().key(), dimension.table().estimatedRows());
        int parts = dimension.key().size();
        Iterator<Boolean> rows = session.cursor(dimension.pickableKeys() + " limit " + (most + 1), row -> {
            long hash = versions.key.hash(new Values(Results.cells(row, parts)), 0);
            boolean single = !row.getBoolean(parts + 2) && !versions.ids.containsKey(hash);
            versions.ids.put(hash, single ? row.getLong(parts + 1) : LOOK_UP);
            return single;
        });
        long read = 0;
        for (; rows.hasNext(); rows.next()) {
            read++;
        }
        return read > most ? Optional.empty() : Optional.of(versions);
    }

    /** Empty where the member must be looked up. */
    List<Version> find(Values member) {
        long id = ids.getOrDefault(key.hash(member, 0), LOOK_UP);
        return id == LOOK_UP ? List.of() : List.of(SurrogateKeyResolver.timeless(id));
    }
}
