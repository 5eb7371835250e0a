package dev.dimload.ledger;

import dev.dimload.history.Values;
import dev.dimload.warehouse.Results;
import dev.dimload.warehouse.RowFilter;
import dev.dimload.warehouse.RowStamps;
import dev.dimload.warehouse.Session;
import dev.dimload.warehouse.Sql;
import dev.dimload.warehouse.Table;
import dev.dimload.warehouse.TableColumn;
import java.util.Collection;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.lang3.stream.Streams;

/**
 * Finds the values in a feed's table that no load is known to have written. A constant default is none of them, since
 * the database gives it again.
 *
 * @param naming the columns by which a row is named
 */
public record HandValues(Session session, String feed, List<TableColumn> naming) {
    /** The columns, other than those {@code written} by loads, whose values in these rows could be someone's. */
    public List<TableColumn> columnsAtStake(RowFilter rows, Collection<TableColumn> written) {
        return withoutStamps(rows.table(), withValues(rows, rows.table().storedColumnsExcept(written)));
    }

    /** Those of these rows that have such a value in the column. */
    public Stream<String> rowsWithOne(RowFilter rows, TableColumn column) {
        return new FormerValues(session, feed).notWritten(rows.and(column.hasOwnValue()), column, naming);
    }

    /** All these rows, whatever they hold. */
    public Stream<String> names(RowFilter rows) {
        return Streams.of(session.cursor(
                "select " + Sql.list(naming, TableColumn::text) + rows.from(),
                row -> Results.values(row, naming.size()).toString(),
                rows.parameters().toArray()));
    }

    private List<TableColumn> withValues(RowFilter rows, List<TableColumn> columns) {
        if (columns.isEmpty()) {
            return columns;
        }
        Values counts = session.one(
                "select " + Sql.list(columns, column -> "count(t." + column.sql() + ")") + rows.from(),
                row -> Results.values(row, columns.size()),
                rows.parameters().toArray());
        return IntStream.range(0, columns.size())
                .filter(i -> !"0".equals(counts.get(i)))
                .mapToObj(columns::get)
                .toList();
    }

    /** A stamp goes with its row. A column that loads have written holds more than stamps, whatever its default. */
    private List<TableColumn> withoutStamps(Table table, List<TableColumn> columns) {
        if (columns.isEmpty()) {
            return columns;
        }
        List<TableColumn> stamps = RowStamps.of(session, table);
        List<String> loaded = new FeedStates(session, feed).everLoaded();
        return columns.stream()
                .filter(column -> !stamps.contains(column) || loaded.contains(column.name()))
                .toList();
    }
}
