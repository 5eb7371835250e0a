package dev.dimload.action;

import dev.dimload.fact.FactTable;
import dev.dimload.feed.FactFeed;
import dev.dimload.ledger.FeedState;
import dev.dimload.ledger.FormerValues;
import dev.dimload.warehouse.Session;
import dev.dimload.warehouse.Sql;
import dev.dimload.warehouse.Table;
import dev.dimload.warehouse.TableColumn;
import java.util.List;
import java.util.stream.Stream;

/**
 * Enters the values that a fact feed's loads wrote to columns that have since left the feed.
 *
 * @param kept the relation with those loads' rows, as {@link FactBlocks#unpack} gives it
 */
record FormerFactColumns(Session session, FactFeed feed, Table table, List<FeedState> loads, String kept) {
    /**
     * {@code shared} are the columns that all the loads wrote, and {@code key} is the one that they all went by, if any. A
     * fact is told by that key, or else by its other values.
     */
    void insert(List<TableColumn> shared, List<TableColumn> key) {
        List<TableColumn> filled = FactTable.filled(feed, table);
        boolean staysKeyed = feed.mode() == FactFeed.LoadMode.KEY && !key.isEmpty() && filled.containsAll(key);
        List<TableColumn> identity =
                staysKeyed ? key : shared.stream().filter(filled::contains).toList();
        for (TableColumn column : table.columns()) {
            List<Long> writers = loads.stream()
                    .filter(load -> load.shape().columns().contains(column.name()))
                    .map(FeedState::load)
                    .toList();
            boolean hasStayed = filled.contains(column)
                    && writers.contains(loads.get(loads.size() - 1).load());
            if (!writers.isEmpty() && !hasStayed) {
                insert(column, lastWritten(writers, key), identity);
            }
        }
    }

    /** Re-pointing changes a fact's lookups, so it is also entered without them, where the rest decides its value. */
    private void insert(TableColumn column, String rows, List<TableColumn> identity) {
        FormerValues ledger = new FormerValues(session, feed.name());
        ledger.insertFrom(rows, followedBy(identity, column));
        List<TableColumn> steady = identity.stream()
                .filter(part -> feed.lookups().stream()
                        .noneMatch(lookup -> lookup.column().equalsIgnoreCase(part.name())))
                .toList();
        if (!steady.equals(identity)) {
            String unanimous = """
                    (select * from (select t.*, min(%1$s) over same = max(%1$s) over same as dimload_agreed
                                    from %2$s t window same as (partition by %3$s)) t where dimload_agreed)""".formatted(TableColumn.rowText(List.of(column)), rows, TableColumn.rowText(steady));
            ledger.insertFrom(unanimous, followedBy(steady, column));
        }
    }

    private static List<TableColumn> followedBy(List<TableColumn> identity, TableColumn column) {
        return Stream.concat(identity.stream(), Stream.of(column)).toList();
    }

    /** A value that a later load replaced could only be back by hand. */
    private String lastWritten(List<Long> writers, List<TableColumn> key) {
        String rows = " from %s t where dimload_effect in ('ADDED', 'WRITTEN') and dimload_load in (%s)"
                .formatted(kept, Sql.list(writers, String::valueOf));
        return key.isEmpty()
                ? "(select *" + rows + ")"
                : "(select distinct on (%1$s) *%2$s order by %1$s, dimload_load desc)"
                        .formatted(TableColumn.rowText(key), rows);
    }
}
