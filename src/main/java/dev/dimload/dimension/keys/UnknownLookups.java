package dev.dimload.dimension.keys;

import dev.dimload.dimension.table.DimensionBinder;
import dev.dimload.feed.DimensionFeed;
import dev.dimload.feed.Lookup;
import dev.dimload.feed.file.Feeds;
import dev.dimload.warehouse.Catalog;
import dev.dimload.warehouse.Session;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/**
 * The lookups of dimensions in one that changes, under {@code missing: unknown}. Unlike a fact, such a row still has the
 * key that it looks for. So it leaves the unknown member when that key loads, and needs no placeholder when it goes.
 */
final class UnknownLookups {
    private final Session session;
    private final Map<HeldKeys, SurrogateKeys> released = new LinkedHashMap<>();

    /** Takes their rows off the versions that are about to be removed. The {@code reverted} ones are placeholders again. */
    UnknownLookups(Session session, Feeds feeds, String target, SurrogateKeys removed, SurrogateKeys reverted) {
        this.session = session;
        for (HeldKeys column : columns(feeds, target)) {
            SurrogateKeys rows = column.rowsAt(removed);
            column.clear(rows);
            released.put(column, rows.addAll(column.rowsAt(reverted)));
        }
    }

    /** Once the dimension has changed. Tells how many rows took another key. */
    long lookUpAgain(Supplier<SurrogateKeyResolver> target) {
        long moved = 0;
        for (Map.Entry<HeldKeys, SurrogateKeys> rows : released.entrySet()) {
            HeldKeys held = rows.getKey();
            OpenLookup lookup = new OpenLookup(session, held.dimension().feed(), held.lookup(), target.get());
            LookupColumn column = new LookupColumn(session, held.dimension(), lookup);
            moved += column.resolve(held.rowsAtUnknown().addAll(rows.getValue()), row -> {});
        }
        return moved;
    }

    /** Only those that a load has filled, since any other column may hold keys of something else. */
    private List<HeldKeys> columns(Feeds feeds, String target) {
        List<HeldKeys> columns = new ArrayList<>();
        for (DimensionFeed feed : feeds.all(DimensionFeed.class)) {
            for (Lookup lookup : feed.lookupsOf(target)) {
                if (lookup.missing() == Lookup.Missing.UNKNOWN && isLinked(feed, lookup, target)) {
                    Catalog.find(session, feed.table())
                            .map(table -> DimensionBinder.of(session, feed, table))
                            .filter(table -> table.lookups().contains(lookup))
                            .ifPresent(table -> columns.add(new HeldKeys(session, table, lookup)));
                }
            }
        }
        if (!columns.isEmpty()) {
            // All at once, as re-pointing takes them, so that the order of the locks holds.
            FactForeignKey.lockAll(session, target);
        }
        return columns;
    }

    private boolean isLinked(DimensionFeed feed, Lookup lookup, String target) {
        return FactForeignKey.ofFacts(session, feed.name()).stream()
                .map(FactForeignKey::link)
                .anyMatch(
                        link -> link.dimension().equals(target) && link.column().equalsIgnoreCase(lookup.column()));
    }
}
