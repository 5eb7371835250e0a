package dev.dimload.ledger;

import com.carrotsearch.hppc.LongHashSet;
import com.dynatrace.hash4j.hashing.HashStream64;
import com.dynatrace.hash4j.hashing.Hashing;
import dev.dimload.history.Values;
import dev.dimload.source.LazyIterator;
import dev.dimload.warehouse.Results;
import dev.dimload.warehouse.RowFilter;
import dev.dimload.warehouse.Session;
import dev.dimload.warehouse.Sql;
import dev.dimload.warehouse.Table;
import dev.dimload.warehouse.TableColumn;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.apache.commons.lang3.stream.Streams;

/**
 * {@code dimload.former_value}: what loads wrote to the columns that have since left their feed. A replay writes the
 * journal anew without those columns, so only these digests can still tell a load's value from a hand edit.
 */
public final class FormerValues {
    private static final int DIGESTS_A_BLOCK = 5000;

    private final Session session;
    private final String feed;
    private final Map<List<String>, LongHashSet> digestsByColumns = new HashMap<>();

    public FormerValues(Session session, String feed) {
        this.session = session;
        this.feed = feed;
    }

    /** Each row has a text for each column. The last column is the former one, and those before it tell the row. */
    public void insert(List<TableColumn> columns, Iterator<Values> rows) {
        digestsByColumns.clear();
        LazyIterator.batches(rows, DIGESTS_A_BLOCK)
                .forEachRemaining(block -> session.update(
                        "insert into dimload.former_value values (?, ?, ?)",
                        feed,
                        TableColumn.names(columns),
                        block.stream().mapToLong(FormerValues::digest).toArray()));
    }

    /** The same for the rows of a relation that have a value in the former column. */
    public void insertFrom(String relation, List<TableColumn> columns) {
        insert(columns, valuesIn(relation, columns));
    }

    /** The former columns in which these rows have only what loads wrote. */
    public List<TableColumn> untouchedIn(RowFilter rows) {
        Map<TableColumn, List<List<TableColumn>>> byFormerColumn = recorded().stream()
                .flatMap(names -> columnsOf(rows.table(), names).stream())
                .collect(Collectors.groupingBy(FormerValues::last));
        return byFormerColumn.entrySet().stream()
                .filter(forms -> isUntouched(rows, forms.getKey(), forms.getValue()))
                .map(Map.Entry::getKey)
                .toList();
    }

    /** Keeps the digests only of values that the table still has, since a digest can give an erased value away. */
    public void forgetVanished(Table table) {
        for (List<String> names : recorded()) {
            LongHashSet known = digests(names);
            session.update("delete from dimload.former_value where feed = ? and columns = ?::text[]", feed, names);
            columnsOf(table, names)
                    .ifPresent(columns -> insert(
                            columns,
                            Streams.of(valuesIn(table.sql(), columns))
                                    .filter(row -> known.contains(digest(row)))
                                    .iterator()));
        }
    }

    /** Replays under different feed files may each have told the rows by other columns. */
    private boolean isUntouched(RowFilter rows, TableColumn former, List<List<TableColumn>> forms) {
        List<TableColumn> all = forms.stream().flatMap(List::stream).toList();
        Iterator<Values> stored = session.cursor(
                "select %s%s and t.%s is not null"
                        .formatted(Sql.list(all, TableColumn::text), rows.from(), former.sql()),
                row -> Results.values(row, all.size()),
                rows.parameters().toArray());
        return Streams.of(stored).allMatch(row -> isKnown(row, forms));
    }

    private boolean isKnown(Values row, List<List<TableColumn>> forms) {
        int start = 0;
        for (List<TableColumn> columns : forms) {
            if (digests(TableColumn.names(columns)).contains(digest(row.range(start, start + columns.size())))) {
                return true;
            }
            start += columns.size();
        }
        return false;
    }

    private List<List<String>> recorded() {
        return session.list(
                "select distinct columns from dimload.former_value where feed = ?",
                row -> Results.texts(row, "columns"),
                feed);
    }

    private LongHashSet digests(List<String> columns) {
        return digestsByColumns.computeIfAbsent(columns, any -> {
            LongHashSet digests = new LongHashSet();
            String sql = "select unnest(digests) from dimload.former_value where feed = ? and columns = ?::text[]";
            session.cursor(sql, row -> row.getLong(1), feed, columns).forEachRemaining(digests::add);
            return digests;
        });
    }

    private Iterator<Values> valuesIn(String relation, List<TableColumn> columns) {
        return session.cursor(
                "select %s from %s t where t.%s is not null"
                        .formatted(
                                Sql.list(columns, TableColumn::text),
                                relation,
                                last(columns).sql()),
                row -> Results.values(row, columns.size()));
    }

    /** Nothing where the table has lost one of them. */
    private static Optional<List<TableColumn>> columnsOf(Table table, List<String> names) {
        return names.stream().allMatch(name -> table.column(name).isPresent())
                ? Optional.of(table.require(names))
                : Optional.empty();
    }

    private static TableColumn last(List<TableColumn> columns) {
        return columns.get(columns.size() - 1);
    }

    /** The ledger stores it, so it must never change. */
    private static long digest(Values row) {
        HashStream64 hash = Hashing.komihash5_0().hashStream();
        for (int i = 0; i < row.size(); i++) {
            hash.putNullable(row.get(i), (text, sink) -> sink.putString(text));
        }
        return hash.getAsLong();
    }
}
