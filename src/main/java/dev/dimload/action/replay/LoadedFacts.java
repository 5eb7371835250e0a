package dev.dimload.action.replay;

import dev.dimload.fact.FactTable;
import dev.dimload.feed.FactFeed;
import dev.dimload.ledger.FeedState;
import dev.dimload.ledger.FormerValues;
import dev.dimload.warehouse.Sql;
import dev.dimload.warehouse.Table;
import dev.dimload.warehouse.TableColumn;
import java.util.List;

/** What some loads wrote to a fact table, as the ledger's blocks have it. */
final class LoadedFacts {
    private final FactFeed feed;
    private final Table table;
    private final List<FeedState> loads;
    private final String kept;
    private final List<TableColumn> filled;
    private final List<TableColumn> shared;

    /** The oldest load comes first. {@code kept} is a relation with their rows, as {@link FactBlocks#unpack} gives it. */
    LoadedFacts(FactFeed feed, Table table, List<FeedState> loads, String kept) {
        this.feed = feed;
        this.table = table;
        this.loads = loads;
        this.kept = kept;
        this.filled = FactTable.filled(feed, table);
        this.shared = table.columns().stream()
                .filter(column -> loads.stream().allMatch(load -> wrote(load, column)))
                .toList();
    }

    Table table() {
        return table;
    }

    List<FeedState> loads() {
        return loads;
    }

    String kept() {
        return kept;
    }

    /** The columns that all the loads wrote. */
    List<TableColumn> shared() {
        return shared;
    }

    /** Those of today's feed that all the loads wrote. */
    List<TableColumn> alwaysFilled() {
        return shared.stream().filter(filled::contains).toList();
    }

    /** Those of today's feed that some load lacked. */
    List<TableColumn> joinedLater() {
        return filled.stream().filter(column -> !shared.contains(column)).toList();
    }

    /** The columns that any of the loads wrote. */
    List<TableColumn> written() {
        return table.columns().stream()
                .filter(column -> !writersOf(column).isEmpty())
                .toList();
    }

    /** The columns that today's feed does not fill. */
    List<TableColumn> others() {
        return table.storedColumnsExcept(filled);
    }

    /** The key that they all went by, or none. */
    List<TableColumn> key() {
        List<String> key = loads.get(0).shape().key();
        boolean isShared = loads.stream().allMatch(load -> load.shape().key().equals(key))
                && TableColumn.names(shared).containsAll(key);
        return isShared ? table.require(key) : List.of();
    }

    /** What tells a fact under today's feed too: that key, or else its values in the columns that it has always had. */
    List<TableColumn> identity() {
        List<TableColumn> key = key();
        boolean staysKeyed = feed.mode() == FactFeed.LoadMode.KEY && !key.isEmpty() && filled.containsAll(key);
        return staysKeyed ? key : alwaysFilled();
    }

    List<TableColumn> columnsOf(long load) {
        return table.columns().stream()
                .filter(column -> writersOf(column).contains(load))
                .toList();
    }

    /** A relation with the facts whose value in this column is still the one that a load gave them. */
    String lastWritten(TableColumn column) {
        return unreplaced("('ADDED', 'WRITTEN')", isByWriterOf(column));
    }

    /** A relation with the facts that are still as the load that added them left them. */
    String stillAsAdded() {
        return unreplaced("('ADDED')", "true");
    }

    /** SQL for whether a kept row is of a load that had this column. */
    String isByWriterOf(TableColumn column) {
        return "dimload_load = any ('{" + Sql.list(writersOf(column), String::valueOf) + "}')";
    }

    /** The columns that the loads wrote, and that have since left the feed. */
    List<TableColumn> former() {
        return others().stream().filter(written()::contains).toList();
    }

    void keepFormerValues(FormerValues ledger) {
        former().forEach(column -> ledger.insert(lastWritten(column), identity(), column));
    }

    /** The kept rows with these effects, of the loads that meet a condition, which no such load has since updated and no load removed. */
    private String unreplaced(String effects, String counts) {
        List<TableColumn> key = key();
        return """
                (select * from (
                    select t.*, max(dimload_load) filter (where dimload_effect = 'REMOVED' or (dimload_effect = 'UPDATED' and %1$s))
                                over (partition by %2$s) as dimload_replaced
                    from %3$s t) t
                 where dimload_effect in %4$s and %1$s and dimload_load >= coalesce(dimload_replaced, 0))""".formatted(counts, TableColumn.rowText(key.isEmpty() ? identity() : key), kept, effects);
    }

    private List<Long> writersOf(TableColumn column) {
        return loads.stream()
                .filter(load -> wrote(load, column))
                .map(FeedState::load)
                .toList();
    }

    private static boolean wrote(FeedState load, TableColumn column) {
        return load.shape().columns().contains(column.name());
    }
}
