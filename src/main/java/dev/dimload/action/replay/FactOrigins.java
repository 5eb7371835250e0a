package dev.dimload.action.replay;

import dev.dimload.dimension.keys.FactForeignKey;
import dev.dimload.ledger.FactBlocks;
import dev.dimload.ledger.FactBlocks.Effect;
import dev.dimload.ledger.FactMoves;
import dev.dimload.ledger.FeedState;
import dev.dimload.warehouse.Session;
import dev.dimload.warehouse.Table;
import dev.dimload.warehouse.TableColumn;
import java.util.List;
import java.util.function.LongPredicate;

/**
 * Finds the load that last brought each stored fact with no time, in the ledger's copies of what the loads wrote.
 *
 * @param loads the feed's loads in force, the oldest first
 */
record FactOrigins(
        Session session, FactForeignKey key, Table table, List<FeedState> loads, ComparableFacts comparable) {
    List<Long> loadIds() {
        return FeedState.loadsOf(loads);
    }

    /** SQL for what tells the fact {@code t} from others, whichever versions of its members it has. */
    String identity() {
        List<String> names = loads.get(loads.size() - 1).shape().key();
        boolean hasKey = !names.isEmpty() && TableColumn.names(table.columns()).containsAll(names);
        return comparable.rowText(hasKey ? table.require(names) : columnsWrittenBy(count -> count == loads.size()));
    }

    /** A relation with these loads' facts that have no time. None holds a surrogate key that has gone. */
    String unpack(List<Long> ids, Effect... effects) {
        String rows = new FactBlocks(session, table).unpack(ids, effects);
        FactForeignKey.ofFacts(session, key.link().factFeed())
                .forEach(any -> new FactMoves(session).followForwarding(any.link(), rows));
        return "(select * from %s t where %s is null)".formatted(rows, key.time());
    }

    /**
     * Gives the {@code stored} facts, which must include all their twins, each with its {@code dimload_load}. That is null
     * for one that none {@code among} these loads is known to have brought.
     */
    String of(String stored, List<Long> among) {
        // Twins may differ in the columns that some loads lacked, so both sides are sorted by those first.
        String cells = "%s as dimload_fact, %s as dimload_rest"
                .formatted(
                        identity(), comparable.rowText(columnsWrittenBy(count -> count > 0 && count < loads.size())));
        String own = session.temporaryTable("select t.*, %s from %s t".formatted(cells, stored));
        String brought =
                "select %s, dimload_load from %s t".formatted(cells, unpack(among, Effect.ADDED, Effect.WRITTEN))
                        + confirmed(own, among);
        // A load that replaces a fact replaces its twins too, so those that remain are the last that were brought.
        String remaining = """
                select dimload_fact, dimload_rest, dimload_load
                from (select *, row_number() over (partition by dimload_fact order by dimload_load desc) as age from (%s) t) t
                join (select dimload_fact, count(*) as twins from %s group by 1) stored using (dimload_fact) where age <= twins""".formatted(brought, own);
        String numbered =
                "row_number() over (partition by dimload_fact order by dimload_rest desc, %s) as dimload_twin";
        return session.temporaryTable("""
                select * from (select *, %s from %s t) stored
                left join (select dimload_fact, dimload_load, %s from (%s) t) brought using (dimload_fact, dimload_twin)""".formatted(
                        numbered.formatted(comparable.latestVersionsFirst() + UndoneFacts.newestFirst(table)),
                        own,
                        numbered.formatted("dimload_load desc"),
                        remaining));
    }

    /** Whether the loads have left more facts than are among the {@code traced} ones, as when someone has edited one. */
    boolean areSomeMissingFrom(String traced) {
        return session.exists(
                "select 1 from %s t having sum(case dimload_effect when 'ADDED' then 1 else -1 end) > (select count(dimload_load) from %s)"
                        .formatted(unpack(loadIds(), Effect.ADDED, Effect.REMOVED), traced));
    }

    /** More rows for a union: each stored fact with the last load of which the ledger has only its key or its slice. */
    private String confirmed(String stored, List<Long> among) {
        StringBuilder union = new StringBuilder();
        new FactBlocks(session, table)
                .loadsByColumns(among, Effect.CONFIRMED)
                .forEach((columns, ids) -> union.append(
                        """

                union all select dimload_fact, dimload_rest, dimload_load from (select *, %1$s as dimload_key from %2$s t) t
                join (select %1$s as dimload_key, max(dimload_load) as dimload_load from %3$s t group by 1) confirmed using (dimload_key)""".formatted(comparable.rowText(columns), stored, unpack(ids, Effect.CONFIRMED))));
        return union.toString();
    }

    private List<TableColumn> columnsWrittenBy(LongPredicate soManyLoads) {
        return table.columns().stream()
                .filter(column -> soManyLoads.test(loads.stream()
                        .filter(load -> load.shape().columns().contains(column.name()))
                        .count()))
                .toList();
    }
}
