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
 * Finds the load that last brought each stored fact, in the ledger's copies of what the loads wrote.
 *
 * @param feed the facts' feed, whose file may have gone
 * @param loads its loads in force, the oldest first
 */
record FactOrigins(Session session, String feed, Table table, List<FeedState> loads, ComparableFacts comparable) {
    List<Long> loadIds() {
        return loads.stream().map(FeedState::load).toList();
    }

    /** SQL for what tells the fact {@code t} from others, whichever versions of its members it has. */
    String identity() {
        List<String> key = loads.get(loads.size() - 1).shape().key();
        boolean hasKey = !key.isEmpty() && TableColumn.names(table.columns()).containsAll(key);
        return comparable.rowText(hasKey ? table.require(key) : columnsWrittenBy(count -> count == loads.size()));
    }

    /** A temporary table with these loads' rows, none of which holds a surrogate key that has gone. */
    String unpack(List<Long> ids, Effect... effects) {
        String rows = new FactBlocks(session, table).unpack(ids, effects);
        FactForeignKey.ofFacts(session, feed).forEach(key -> new FactMoves(session).followForwarding(key.link(), rows));
        return rows;
    }

    /**
     * Gives the {@code stored} facts, each with its {@code dimload_load}, which is null for one that no load is known to have
     * brought. Of those that are alike, the later in {@code order} are taken for the later loads'.
     */
    String of(String stored, String order) {
        String identity = identity();
        String rest = comparable.rowText(columnsWrittenBy(count -> count > 0 && count < loads.size()));
        String own = session.temporaryTable(
                "select t.*, %s as dimload_fact, %s as dimload_rest from %s t".formatted(identity, rest, stored));
        // A load that replaces a fact replaces its twins too, so those that remain are the last that were brought.
        return session.temporaryTable("""
                with brought as (
                    select *, row_number() over (partition by dimload_fact order by dimload_load desc) as dimload_nth
                    from (select %2$s as dimload_fact, %3$s as dimload_rest, dimload_load from %4$s t %5$s) t),
                remaining as (
                    select dimload_fact, dimload_load, row_number() over (partition by dimload_fact order by dimload_rest desc, dimload_load desc) as dimload_nth
                    from brought join (select dimload_fact, count(*) as copies from %1$s group by 1) stored using (dimload_fact)
                    where dimload_nth <= copies)
                select * from (select *, row_number() over (partition by dimload_fact order by dimload_rest desc, %6$s) as dimload_nth from %1$s t) t
                left join remaining using (dimload_fact, dimload_nth)""".formatted(
                        own, identity, rest, unpack(loadIds(), Effect.ADDED, Effect.WRITTEN), confirmed(own), order));
    }

    /** More rows for a union: each stored fact with the last load that the ledger has only its key or its slice of. */
    private String confirmed(String stored) {
        FactBlocks blocks = new FactBlocks(session, table);
        return blocks.latestColumns(loadIds(), Effect.CONFIRMED)
                .map(comparable::rowText)
                .map(key -> """
                        union all select dimload_fact, dimload_rest, dimload_load from (select *, %1$s as dimload_key from %2$s t) t
                        join (select %1$s as dimload_key, max(dimload_load) as dimload_load from %3$s t group by 1) confirmed using (dimload_key)""".formatted(key, stored, unpack(loadIds(), Effect.CONFIRMED)))
                .orElse("");
    }

    private List<TableColumn> columnsWrittenBy(LongPredicate soManyLoads) {
        return table.columns().stream()
                .filter(column -> soManyLoads.test(loads.stream()
                        .filter(load -> load.shape().columns().contains(column.name()))
                        .count()))
                .toList();
    }
}
