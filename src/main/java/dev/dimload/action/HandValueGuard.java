package dev.dimload.action;

import dev.dimload.history.Values;
import dev.dimload.ledger.FeedStates;
import dev.dimload.ledger.FormerValues;
import dev.dimload.problem.Refusal;
import dev.dimload.value.MessageText;
import dev.dimload.warehouse.Results;
import dev.dimload.warehouse.RowFilter;
import dev.dimload.warehouse.RowStamps;
import dev.dimload.warehouse.Session;
import dev.dimload.warehouse.Sql;
import dev.dimload.warehouse.Table;
import dev.dimload.warehouse.TableColumn;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * Keeps an undo or a replay from losing a value that no load is known to have written. A column's default is no loss,
 * since the database gives it again.
 *
 * @param naming the columns by which a message names a row
 */
record HandValueGuard(Session session, String feed, List<TableColumn> naming) {
    /** For rows that are to go. The {@code written} columns are the loads' own. */
    void checkRemoval(RowFilter rows, Collection<TableColumn> written) {
        List<TableColumn> others = new ArrayList<>(rows.table().storedColumns());
        others.removeAll(written);
        for (TableColumn column : withoutStamps(rows.table(), withValues(rows, others))) {
            List<String> losing = withHandValues(rows, column);
            if (!losing.isEmpty()) {
                throw new Refusal(
                        "rows that would be removed from %s have values in the column %s that may have been put there by hand, and would be lost: %s. Empty it in those rows, or give --force",
                        rows.table().name(), column.name(), MessageText.firstOf(losing));
            }
        }
    }

    /** For rows that would lose their value in one of the feed's columns. */
    void checkOverwrite(RowFilter rows, TableColumn column) {
        List<String> losing = withHandValues(rows, column);
        if (!losing.isEmpty()) {
            throw new Refusal(
                    "it would overwrite values in the column %s of %s that may have been put there by hand: %s. See them with --dry-run --force, and then give --force",
                    column.name(), rows.table().name(), MessageText.firstOf(losing));
        }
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

    private List<String> withHandValues(RowFilter rows, TableColumn column) {
        RowFilter others = defaultOf(column)
                .map(value -> rows.and(column.text() + " collate \"C\" <> " + Sql.literal(value)))
                .orElse(rows);
        return new FormerValues(session, feed)
                .notWritten(others, column, naming)
                .limit(MessageText.MAX_LISTED + 1)
                .toList();
    }

    private Optional<String> defaultOf(TableColumn column) {
        return Optional.ofNullable(column.generator())
                .filter(expression -> !RowStamps.isStamp(expression))
                .map(expression -> "(" + expression + ")::" + column.type().sql() + "::text")
                .flatMap(value -> session.text("select v from (select " + value + ") d(v) where v is not null"));
    }
}
