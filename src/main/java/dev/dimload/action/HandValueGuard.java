package dev.dimload.action;

import dev.dimload.ledger.HandValues;
import dev.dimload.problem.Refusal;
import dev.dimload.value.MessageText;
import dev.dimload.warehouse.RowFilter;
import dev.dimload.warehouse.Session;
import dev.dimload.warehouse.TableColumn;
import java.util.Collection;
import java.util.List;

/**
 * Keeps an undo or a replay from losing {@link HandValues}.
 *
 * @param naming the columns by which a message names a row
 */
record HandValueGuard(Session session, String feed, List<TableColumn> naming) {
    /** For rows that are to go. The {@code written} columns are the loads' own. */
    void checkRemoval(RowFilter rows, Collection<TableColumn> written) {
        for (TableColumn column : new HandValues(session, feed, naming).columnsAtStake(rows, written)) {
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

    private List<String> withHandValues(RowFilter rows, TableColumn column) {
        return new HandValues(session, feed, naming)
                .rowsWithOne(rows, column)
                .limit(MessageText.MAX_LISTED + 1)
                .toList();
    }
}
