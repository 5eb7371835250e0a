package dev.dimload.action;

import dev.dimload.history.Values;
import dev.dimload.ledger.FormerValues;
import dev.dimload.problem.Refusal;
import dev.dimload.warehouse.Results;
import dev.dimload.warehouse.RowFilter;
import dev.dimload.warehouse.Session;
import dev.dimload.warehouse.Sql;
import dev.dimload.warehouse.TableColumn;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * Keeps an undo or a replay from losing a value that someone else has put in a column which the journal does not cover.
 * A default or a trigger may have filled a column as its row was inserted, so such columns tell nothing.
 */
record HandValueGuard(Session session, String feed) {
    /** For rows that are to go. The {@code written} columns are the loads' own. */
    void checkRemoval(RowFilter rows, Collection<TableColumn> written) {
        List<TableColumn> others = new ArrayList<>(rows.table().columns());
        others.removeAll(written);
        firstWithHandValues(rows, others).ifPresent(column -> {
            throw new Refusal(
                    "rows that would be removed from %s have values in the column %s that may have been put there by hand, and would be lost; empty it in those rows first",
                    rows.table().name(), column.name());
        });
    }

    /** For rows that would lose their value in a column that the feed has taken up since its latest load. */
    void checkOverwrite(RowFilter rows, TableColumn column) {
        if (firstWithHandValues(rows, List.of(column)).isPresent()) {
            throw new Refusal(
                    "it would overwrite values in the column %s of %s that may have been put there by hand. See them with --dry-run --force, and then give --force",
                    column.name(), rows.table().name());
        }
    }

    private Optional<TableColumn> firstWithHandValues(RowFilter rows, List<TableColumn> among) {
        List<TableColumn> columns =
                among.stream().filter(column -> column.generator() == null).toList();
        if (columns.isEmpty() || rows.table().mayDropWrites()) {
            return Optional.empty();
        }
        Values counts = session.one(
                "select " + Sql.list(columns, column -> "count(t." + column.sql() + ")") + rows.from(),
                row -> Results.values(row, columns.size()),
                rows.parameters().toArray());
        return IntStream.range(0, columns.size())
                .filter(i -> !"0".equals(counts.get(i)))
                .mapToObj(columns::get)
                .filter(column -> !new FormerValues(session, feed).isUntouched(rows, column))
                .findFirst();
    }
}
