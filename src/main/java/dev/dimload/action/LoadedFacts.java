package dev.dimload.action;

import dev.dimload.fact.FactTable;
import dev.dimload.feed.FactFeed;
import dev.dimload.ledger.FactBlocks;
import dev.dimload.ledger.FeedState;
import dev.dimload.ledger.FormerValues;
import dev.dimload.value.ColumnType;
import dev.dimload.warehouse.Session;
import dev.dimload.warehouse.Sql;
import dev.dimload.warehouse.Table;
import dev.dimload.warehouse.TableColumn;
import java.util.List;

/**
 * What some loads wrote to a fact table, as the ledger's blocks have it.
 *
 * @param loads the oldest first
 * @param kept a relation with those loads' rows, as {@link FactBlocks#unpack} gives it
 */
record LoadedFacts(Session session, FactFeed feed, Table table, List<FeedState> loads, String kept) {
    /** The columns that all the loads wrote. */
    List<TableColumn> shared() {
        return table.columns().stream()
                .filter(column -> writersOf(column).size() == loads.size())
                .toList();
    }

    /** The key that they all went by, or none. */
    List<TableColumn> key() {
        List<String> key = loads.get(0).shape().key();
        boolean isShared = loads.stream().allMatch(load -> load.shape().key().equals(key))
                && TableColumn.names(shared()).containsAll(key);
        return isShared ? table.require(key) : List.of();
    }

    /** What tells a fact under today's feed too: that key, or else its values in the columns that it has always had. */
    List<TableColumn> identity() {
        List<TableColumn> filled = FactTable.filled(feed, table);
        List<TableColumn> key = key();
        boolean staysKeyed = feed.mode() == FactFeed.LoadMode.KEY && !key.isEmpty() && filled.containsAll(key);
        return staysKeyed ? key : shared().stream().filter(filled::contains).toList();
    }

    /** A relation with the facts whose value in this column is still the one that a load gave them. */
    String lastWritten(TableColumn column) {
        List<TableColumn> key = key();
        return """
                (select * from (
                    select t.*, max(dimload_load) filter (where dimload_effect = 'REMOVED' or (dimload_effect = 'UPDATED' and %1$s))
                                over (partition by %2$s) as dimload_replaced
                    from %3$s t) t
                 where dimload_effect in ('ADDED', 'WRITTEN') and %1$s and dimload_load >= coalesce(dimload_replaced, 0))""".formatted(isByWriterOf(column), TableColumn.rowText(key.isEmpty() ? identity() : key), kept);
    }

    /**
     * For a load that is about to replace rows of the scratch table again. They get the values that they had, when it first
     * did, in the columns that the feed does not name, so that undo can still bring those back.
     */
    void giveBackOtherValues(Table scratch, long load) {
        List<TableColumn> others = FactTable.others(feed, table);
        String replaced = "%s t where dimload_effect = 'REMOVED' and dimload_load = %d".formatted(kept, load);
        if (others.isEmpty() || !session.exists("select 1 from " + replaced)) {
            return;
        }
        // A row that the rewind brought back has its own values.
        String reloaded = inSlicesOf(replaced) + " and not " + TableColumn.anyValue(others);
        String numbered = "%1$s as dimload_fact, row_number() over (partition by %1$s) as dimload_nth"
                .formatted(TableColumn.rowText(identity()));
        // The planner knows nothing of the scratch table's rows. It cannot make a full join a nested loop.
        String sql = """
                with paired as materialized (
                    select * from (select t.ctid as dimload_place, %3$s from %1$s t where %4$s) rebuilt
                    full join (select t.*, %3$s from %5$s) old using (dimload_fact, dimload_nth))
                update %1$s s set %2$s from paired p where s.ctid = p.dimload_place and p.dimload_load is not null""".formatted(
                        scratch.sql(),
                        Sql.list(others, column -> column.sql() + " = p." + column.sql()),
                        numbered,
                        reloaded,
                        replaced);
        session.byIndex(() -> session.update(sql));
    }

    /** A condition that only lets an index find the slices of these rows, and may let others through. */
    private String inSlicesOf(String rows) {
        return feed.identity().stream()
                .flatMap(name -> table.column(name).stream())
                .filter(column -> column.type().kind() != ColumnType.Kind.OTHER)
                .map(column -> "(%1$s is null or %1$s = any (array(select distinct %1$s from %2$s)))"
                        .formatted(column.sql(), rows))
                .reduce("true", (all, one) -> all + " and " + one);
    }

    /** SQL for whether a kept row is of a load that had this column. */
    String isByWriterOf(TableColumn column) {
        return "dimload_load = any ('{" + Sql.list(writersOf(column), String::valueOf) + "}')";
    }

    /** Enters the values that the loads wrote to columns that have since left the feed. */
    void keepFormerValues(FormerValues ledger) {
        List<TableColumn> filled = FactTable.filled(feed, table);
        table.columns().stream()
                .filter(column -> !filled.contains(column) && !writersOf(column).isEmpty())
                .forEach(column -> ledger.insert(lastWritten(column), identity(), column));
    }

    private List<Long> writersOf(TableColumn column) {
        return loads.stream()
                .filter(load -> load.shape().columns().contains(column.name()))
                .map(FeedState::load)
                .toList();
    }
}
