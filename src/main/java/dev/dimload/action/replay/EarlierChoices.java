package dev.dimload.action.replay;

import com.carrotsearch.hppc.LongHashSet;
import dev.dimload.dimension.keys.FactForeignKey;
import dev.dimload.fact.UndatedChoice;
import dev.dimload.history.Values;
import dev.dimload.history.Version;
import dev.dimload.ledger.FeedStates;
import dev.dimload.warehouse.Session;
import java.util.Collections;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * In a replay, a fact with no time takes the version that was the newest at its load, which the dimension's journal tells.
 * The versions that the load is known to have taken come first, since the journal lacks those that another program added.
 */
final class EarlierChoices {
    private final Session session;
    private final String taken;

    EarlierChoices(Session session) {
        this.session = session;
        this.taken = session.temporaryTable("select '' as dimension, 0::bigint as load_id, 0::bigint as id limit 0");
        session.update("create index on " + taken + " (dimension, load_id)");
    }

    /** From a relation of the facts that the ledger kept, once {@link UndatedRewind} has realigned it. */
    void add(FactForeignKey key, String kept) {
        session.update(
                """
                insert into %1$s select distinct ?, dimload_load, t.%3$s from %2$s t
                where dimload_effect in ('ADDED', 'WRITTEN', 'CONFIRMED') and t.%3$s is not null and %4$s is null""".formatted(taken, kept, key.column(), key.time()), key.link().dimension());
    }

    /** While another program loaded the dimension it had no journal, and the earlier loads of facts are the best witnesses. */
    boolean needsEarlierLoads(String dimension, long load) {
        return new FeedStates(session, dimension).all().stream().noneMatch(state -> state.load() < load);
    }

    UndatedChoice of(long load) {
        Map<String, LongHashSet> byDimension = new HashMap<>();
        return (target, keys, candidates) -> {
            LongHashSet known = byDimension.computeIfAbsent(target.name(), dimension -> takenBy(load, dimension));
            List<Optional<Version>> chosen =
                    candidates.stream().map(own -> newestKnown(own, known)).toList();
            List<Values> open = IntStream.range(0, keys.size())
                    .filter(i -> chosen.get(i).isEmpty())
                    .mapToObj(keys::get)
                    .toList();
            Iterator<Version> ofJournal = open.isEmpty()
                    ? Collections.emptyIterator()
                    : target.newestAt(open, load).iterator();
            return chosen.stream()
                    .map(version -> version.orElseGet(ofJournal::next))
                    .toList();
        };
    }

    private static Optional<Version> newestKnown(List<Version> candidates, LongHashSet known) {
        return candidates.stream().filter(row -> known.contains(row.id())).reduce((older, newer) -> newer);
    }

    private LongHashSet takenBy(long load, String dimension) {
        long first = needsEarlierLoads(dimension, load) ? 0 : load;
        String sql = "select id from " + taken + " where dimension = ? and load_id between ? and ?";
        LongHashSet ids = new LongHashSet();
        session.cursor(sql, row -> row.getLong(1), dimension, first, load).forEachRemaining(ids::add);
        return ids;
    }
}
