package dev.dimload.action;

import dev.dimload.dimension.keys.FactForeignKey;
import dev.dimload.dimension.keys.TrackedDimension;
import dev.dimload.fact.FactTable;
import dev.dimload.feed.DimensionFeed;
import dev.dimload.feed.FactFeed;
import dev.dimload.feed.file.Feeds;
import dev.dimload.ledger.FactBlocks;
import dev.dimload.ledger.FeedState;
import dev.dimload.ledger.FormerValues;
import dev.dimload.warehouse.Session;
import dev.dimload.warehouse.Sql;
import dev.dimload.warehouse.Table;
import dev.dimload.warehouse.TableColumn;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * What some loads wrote to a fact table, as the ledger's blocks have it.
 *
 * @param loads the oldest first
 * @param kept a relation with those loads' rows, as {@link FactBlocks#unpack} gives it
 */
record LoadedFacts(Session session, Feeds feeds, FactFeed feed, Table table, List<FeedState> loads, String kept) {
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

    /** A row's text, with a fact that has no time known by its member, since nothing says which version the ledger's copy should have. */
    String comparable(List<TableColumn> columns) {
        Map<String, String> members = new HashMap<>();
        for (FactForeignKey key : FactForeignKey.ofFacts(session, feed.name())) {
            if (feeds.find(key.link().dimension()).orElse(null) instanceof DimensionFeed dimension) {
                TrackedDimension.follow(session, dimension)
                        .table()
                        .ifPresent(table -> members.put(
                                key.column(),
                                table.sql(
                                        "case when {} is null then (select m.key from (select t.{surrogate} as id, row({key})::text as key from {table} t) m where m.id = t.{} limit 1) else t.{}::text end",
                                        key.time(),
                                        key.column(),
                                        key.column())));
            }
        }
        return Sql.rowText(Sql.list(columns, column -> members.getOrDefault(column.sql(), "t." + column.sql())));
    }

    private List<Long> writersOf(TableColumn column) {
        return loads.stream()
                .filter(load -> load.shape().columns().contains(column.name()))
                .map(FeedState::load)
                .toList();
    }
}
