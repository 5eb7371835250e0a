package dev.dimload.action.replay;

import dev.dimload.ledger.HandValues;
import dev.dimload.problem.Refusal;
import dev.dimload.value.MessageText;
import dev.dimload.warehouse.RowFilter;
import dev.dimload.warehouse.Session;
import dev.dimload.warehouse.TableColumn;
import java.util.Collection;
import java.util.List;
import java.util.stream.Stream;

/** Keeps an undo or a replay from losing {@link HandValues}. */
record HandValueGuard(HandValues values) {
    /** A message names a row by the {@code naming} columns. */
    HandValueGuard(Session session, String feed, List<TableColumn> naming) {
        this(new HandValues(session, feed, naming));
    }

    /** For rows that are to go. The {@code written} columns are the loads' own. */
    void checkRemoval(RowFilter rows, Collection<TableColumn> written) {
        for (TableColumn column : values.columnsAtStake(rows, written)) {
            List<String> losing = firstFew(values.rowsWithOne(rows, column));
            if (!losing.isEmpty()) {
                throw new Refusal(
                        "rows that would be removed from %s have values in the column %s that may have been put there by hand, and would be lost: %s. Empty it in those rows, or give --force",
                        rows.table().name(), column.name(), MessageText.firstOf(losing));
            }
        }
    }

    /**
     * For rows that would get another value in one of the feed's columns. An empty cell or a default may only be waiting
     * for its value, unless the column {@code wasAlwaysLoaded}: then someone may have put that there too.
     */
    void checkOverwrite(RowFilter rows, TableColumn column, boolean wasAlwaysLoaded) {
        List<String> losing = firstFew(wasAlwaysLoaded ? values.names(rows) : values.rowsWithOne(rows, column));
        if (!losing.isEmpty()) {
            throw new Refusal(
                    "it would overwrite values in the column %s of %s that may have been put there by hand: %s. See them with --dry-run --force, and then give --force",
                    column.name(), rows.table().name(), MessageText.firstOf(losing));
        }
    }

    private static List<String> firstFew(Stream<String> rows) {
        return rows.limit(MessageText.MAX_LISTED + 1).toList();
    }
}
