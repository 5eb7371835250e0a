package dev.dimload.warehouse;

import dev.dimload.history.Values;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Finds a table's rows for a chunk of keys in one query. Where no index serves the key, the first chunk scans the
 * table and later ones use an indexed temporary copy, so that the work never grows with rows times chunks. A distributed
 * table always gets the plain join, since Citus cannot hand a subquery for each key to its shards.
 */
public final class KeyProbe {

    private final Session session;
    private final Table table;
    private final KeyColumns key;
    private final List<String> selected;
    private final String condition;
    private final boolean indexed;
    private boolean scanned;
    private @Nullable String copy;

    /** {@code selected} and {@code condition} are SQL over the table as {@code t}. */
    public KeyProbe(Session session, KeyColumns key, List<String> selected, String condition) {
        this.session = session;
        this.table = key.table();
        this.key = key;
        this.selected = selected;
        this.condition = condition;
        this.indexed = key.isIndexed();
    }

    /** For each key, the selected cells of its rows. A key's parts are the first values of its {@link Values}. */
    public List<List<@Nullable String[]>> find(List<Values> keys) {
        return find(keys, "");
    }

    /** The same, narrowed for each key by a {@code where} over the cells as {@code t.s0, t.s1...}, or to at least a {@code limit}. */
    public List<List<@Nullable String[]>> find(List<Values> keys, String narrowing) {
        List<List<@Nullable String[]>> found = new ArrayList<>(keys.size());
        keys.forEach(any -> found.add(new ArrayList<>(1)));
        if (!keys.isEmpty()) {
            List<@Nullable String[]> parts =
                    keys.stream().map(values -> values.copy(key.size())).toList();
            int count = selected.size();
            Object[] arrays = Sql.arrays(parts, IntStream.range(0, key.size())).toArray();
            session.list(
                    query(narrowing),
                    row -> found.get(row.getInt(count + 1) - 1).add(Results.cells(row, count)),
                    arrays);
        }
        return found;
    }

    /** Brings rows that were added to the table into the temporary copy, if there is one. */
    public void added(String rows, Object... parameters) {
        if (copy != null) {
            session.update("insert into " + copy + " " + copiedRows() + " and " + rows, parameters);
        }
    }

    /** Forgets the temporary copy, after others may have added rows. */
    public void refresh() {
        copy = null;
    }

    private String query(String narrowing) {
        String keys = Sql.unnest(key.size());
        if (table.layout().isDistributed() || !(indexed || scanned)) {
            scanned = true;
            String filter = narrowing.startsWith("limit") ? "" : narrowing;
            return "select * from (select %s, u.n from %s join %s t on %s where %s) t %s"
                    .formatted(cells(), keys, table.sql(), matching(key::comparable), condition, filter);
        }
        String rows = indexed
                ? "select %s from %s t where %s and %s"
                        .formatted(cells(), table.sql(), matching(key::comparable), condition)
                : "select %s from %s t where %s"
                        .formatted(Sql.numbered(selected.size(), i -> "s" + i, ", "), copy(), matching(i -> "t.k" + i));
        // "offset 0" keeps this one index probe a key, however stale the table's statistics are.
        return "select t.*, u.n from %s, lateral (select * from (%s) t %s offset 0) t".formatted(keys, rows, narrowing);
    }

    private String copy() {
        if (copy == null) {
            copy = session.temporaryTable(copiedRows());
            session.update("create index on " + copy + " (" + Sql.numbered(key.size(), i -> "k" + i, ", ") + ")");
        }
        return copy;
    }

    private String cells() {
        return Sql.numbered(selected.size(), i -> selected.get(i) + " as s" + i, ", ");
    }

    private String matching(IntFunction<String> stored) {
        return Sql.numbered(key.size(), i -> stored.apply(i) + " = " + key.given(i), " and ");
    }

    private String copiedRows() {
        String keys = Sql.numbered(key.size(), i -> key.comparable(i) + " as k" + i, ", ");
        return "select %s, %s from %s t where %s".formatted(keys, cells(), table.sql(), condition);
    }
}
