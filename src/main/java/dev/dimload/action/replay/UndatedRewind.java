package dev.dimload.action.replay;

import dev.dimload.dimension.keys.FactForeignKey;
import dev.dimload.dimension.keys.TrackedDimension;
import dev.dimload.dimension.table.DimensionTable;
import dev.dimload.feed.file.Feeds;
import dev.dimload.ledger.FactMoves;
import dev.dimload.ledger.FeedState;
import dev.dimload.ledger.FeedStates;
import dev.dimload.ledger.Ledger;
import dev.dimload.warehouse.Session;
import dev.dimload.warehouse.Table;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * For facts with no time, while their feed's loads from {@code first} on are taken back. The ledger's copies of them have
 * their versions of before any repair or correction that their dimensions have had since.
 */
record UndatedRewind(Session session, Feeds feeds, String feed, long first) {
    /** Gives the facts that those loads brought, in a copy from the ledger, the versions that they have by now. */
    void realign(String copy) {
        rewritten(copy)
                .forEach((key, dimension) -> session.update("""
                update %1$s t set %2$s = m.wanted from %3$s m
                where t.%2$s = m.held and m.loads @> t.dimload_load and %4$s is null
                  and t.dimload_effect in ('ADDED', 'WRITTEN', 'CONFIRMED')""".formatted(
                        copy,
                        key.column(),
                        TakenVersions.ofMembersIn(session, dimension, key, copy).moves(),
                        key.time())));
    }

    /** Once the loads are out of this table, what they touched goes by an earlier load again. Tells how many facts moved. */
    long finish(Table table) {
        List<FeedState> inForce = new FeedStates(session, feed).all();
        return rewritten(table.sql()).entrySet().stream()
                .mapToLong(lookup -> new UndatedFacts(session, feeds, lookup.getKey(), table, inForce)
                        .returnToEarlierLoads(first, lookup.getValue()))
                .sum();
    }

    /** The lookups whose dimensions have been rewritten since, if some of these facts have no time. */
    private Map<FactForeignKey, DimensionTable> rewritten(String facts) {
        Map<FactForeignKey, DimensionTable> lookups = new LinkedHashMap<>();
        for (FactForeignKey key : FactForeignKey.ofFacts(session, feed)) {
            String dimension = key.link().dimension();
            if (new Ledger(session).mayHaveChangedSince(dimension, first) && UndatedFacts.areIn(session, key, facts)) {
                TrackedDimension.tableOf(session, feeds, dimension)
                        .filter(this::mayHaveOtherVersions)
                        .ifPresent(table -> lookups.put(key, table));
            }
        }
        return lookups;
    }

    /** A correction that moved no stored fact, or was pruned, shows only by the version that it left empty. */
    private boolean mayHaveOtherVersions(DimensionTable dimension) {
        return new FactMoves(session).wasRewrittenSince(dimension.feed().name(), first)
                || session.exists(dimension.sql("select 1 from {table} t where {isEmpty}"));
    }
}
