package dev.dimload.action.replay;

import dev.dimload.dimension.keys.FactForeignKey;
import dev.dimload.dimension.keys.TrackedDimension;
import dev.dimload.dimension.table.DimensionTable;
import dev.dimload.feed.file.Feeds;
import dev.dimload.ledger.FactMoves;
import dev.dimload.ledger.FeedState;
import dev.dimload.ledger.FeedStates;
import dev.dimload.warehouse.Session;
import dev.dimload.warehouse.Table;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * For facts with no time, while their feed's loads from {@code first} on are taken back. The ledger's copies of them have
 * their versions of before any repair that their dimensions have had since.
 */
record UndatedRewind(Session session, Feeds feeds, String feed, long first) {
    /** Gives the facts that those loads wrote, in a copy from the ledger, the versions that they have by now. */
    void realign(String copy) {
        rewritten(copy)
                .forEach((key, dimension) -> session.update("""
                update %1$s t set %2$s = taken.id from (select distinct member, id from %3$s) held join %3$s taken using (member)
                where t.%2$s = held.id and taken.loads @> t.dimload_load and t.dimload_effect in ('ADDED', 'WRITTEN') and %4$s is null""".formatted(
                        copy,
                        key.column(),
                        TakenVersions.ofMembersIn(session, dimension, key, copy).relation(),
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
            if (new FactMoves(session).wasRewrittenSince(dimension, first) && UndatedFacts.areIn(session, key, facts)) {
                TrackedDimension.tableOf(session, feeds, dimension).ifPresent(table -> lookups.put(key, table));
            }
        }
        return lookups;
    }
}
