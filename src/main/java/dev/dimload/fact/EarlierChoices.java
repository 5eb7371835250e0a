package dev.dimload.fact;

import com.carrotsearch.hppc.LongLongHashMap;
import dev.dimload.dimension.keys.FactForeignKey;
import dev.dimload.dimension.keys.OpenLookup;
import dev.dimload.history.Values;
import dev.dimload.history.Version;
import dev.dimload.warehouse.Session;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Predicate;

/**
 * The versions that facts with no time took when they were first loaded. Such a fact takes its member's newest version,
 * and in a replay that would be today's newest, and not that of its day. Where the dimension has been rewritten since, its
 * versions are others, and only its journal tells which was the newest then.
 */
public final class EarlierChoices {
    static final EarlierChoices NONE = new EarlierChoices();

    /** For each lookup's column, the latest load so far that took each surrogate key. */
    private final Map<String, LongLongHashMap> lastTaken = new HashMap<>();

    private Predicate<String> isUnknownIn = dimension -> false;
    private long load;

    /** Before each load. {@code unknownIn} tells the dimensions in which the keys that it took say nothing any more. */
    public void begin(long next, Predicate<String> unknownIn) {
        load = next;
        isUnknownIn = unknownIn;
    }

    /** Adds the keys that the load took, from a relation of the facts that the ledger kept. */
    public void add(Session session, FactForeignKey key, String kept) {
        LongLongHashMap taken =
                lastTaken.computeIfAbsent(key.link().column().toLowerCase(Locale.ROOT), any -> new LongLongHashMap());
        String sql =
                "select distinct %s from %s t where dimload_load = ? and dimload_effect in ('ADDED', 'WRITTEN') and %s is null";
        session.cursor(sql.formatted(key.column(), kept, key.time()), row -> row.getLong(1), load)
                .forEachRemaining(id -> taken.put(id, load));
    }

    /** For each key, one of its {@code candidates}. */
    List<Version> choose(OpenLookup lookup, List<Values> keys, List<List<Version>> candidates) {
        return isUnknownIn.test(lookup.target().name())
                ? lookup.target().newestAt(keys, load)
                : candidates.stream()
                        .map(own -> takenLast(lookup.lookup().column(), own))
                        .toList();
    }

    /** Of versions in time order, the one that was taken last, else the newest. */
    private Version takenLast(String column, List<Version> candidates) {
        Version chosen = candidates.get(candidates.size() - 1);
        LongLongHashMap taken = lastTaken.isEmpty() ? null : lastTaken.get(column.toLowerCase(Locale.ROOT));
        for (int index = candidates.size() - 2; taken != null && index >= 0; index--) {
            if (taken.get(candidates.get(index).id()) > taken.get(chosen.id())) {
                chosen = candidates.get(index);
            }
        }
        return chosen;
    }
}
