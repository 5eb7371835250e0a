package dev.dimload.fact;

import static java.util.Objects.requireNonNull;

import dev.dimload.dimension.keys.CalendarTable;
import dev.dimload.dimension.keys.DimensionKeyResolver;
import dev.dimload.dimension.keys.SurrogateKeyResolver;
import dev.dimload.dimension.keys.TableKeyResolver;
import dev.dimload.dimension.table.VersionColumns;
import dev.dimload.feed.CalendarFeed;
import dev.dimload.feed.DimensionFeed;
import dev.dimload.feed.FactFeed;
import dev.dimload.feed.Feed;
import dev.dimload.feed.Lookup;
import dev.dimload.feed.file.Feeds;
import dev.dimload.history.Outcome;
import dev.dimload.history.Values;
import dev.dimload.history.Version;
import dev.dimload.history.VersionSelector;
import dev.dimload.load.Load;
import dev.dimload.load.Rejection;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Gives a chunk's facts their surrogate keys. */
final class FactLookups {
    private final List<Lookup> lookups;
    private final List<SurrogateKeyResolver> targets;
    private final Function<Fact, String> keyOf;
    private final long[] inferred;
    private final long[] unknown;

    FactLookups(Load load, Feeds feeds, Function<Fact, String> keyOf) {
        FactFeed feed = (FactFeed) load.feed();
        Map<Lookup.Target, SurrogateKeyResolver> opened = new HashMap<>();
        this.lookups = feed.lookups();
        this.targets = lookups.stream()
                .map(lookup -> opened.computeIfAbsent(lookup.target(), target -> open(load, feeds, target)))
                .toList();
        this.keyOf = keyOf;
        this.inferred = new long[lookups.size()];
        this.unknown = new long[lookups.size()];
    }

    List<SurrogateKeyResolver> targets() {
        return targets;
    }

    /** Takes the versions that are there, and leaves out the facts that no stand-in may serve. */
    void resolve(FactChunk chunk) {
        takeVersions(chunk);
        for (int i = 0; i < lookups.size(); i++) {
            int lookup = i;
            if (chunk.facts().stream().anyMatch(fact -> !fact.isResolved(lookup))) {
                boolean noUnknown = targets.get(lookup) instanceof TableKeyResolver table && !table.provideUnknown();
                chunk.sift(fact -> fact.isResolved(lookup) ? null : obstacle(lookup, fact, noUnknown));
            }
        }
    }

    /** Only now, so that a row that is left out leaves no placeholder behind. */
    void addStandIns(FactChunk chunk) {
        for (int i = 0; i < lookups.size(); i++) {
            int lookup = i;
            SurrogateKeyResolver target = targets.get(lookup);
            boolean infers = lookups.get(lookup).missing() == Lookup.Missing.INFER;
            Map<Boolean, List<Fact>> open = chunk.facts().stream()
                    .filter(fact -> !fact.isResolved(lookup))
                    .collect(Collectors.partitioningBy(fact -> infers && fact.key(lookup) != null));
            take(lookup, requireNonNull(open.get(true)), target::infer);
            List<Fact> unknowns = requireNonNull(open.get(false));
            if (!unknowns.isEmpty() && target.provideUnknown()) {
                unknowns.forEach(fact -> fact.resolve(lookup, SurrogateKeyResolver.timeless(VersionColumns.UNKNOWN)));
            }
        }
    }

    /** Gives each fact the version of its time, where its member has any. */
    void takeVersions(FactChunk chunk) {
        for (int i = 0; i < lookups.size(); i++) {
            int lookup = i;
            take(
                    lookup,
                    chunk.facts().stream()
                            .filter(fact -> fact.key(lookup) != null)
                            .toList(),
                    targets.get(lookup)::find);
        }
    }

    /** For the facts that are loaded in the end. */
    void count(FactChunk chunk) {
        for (Fact fact : chunk.facts()) {
            for (int lookup = 0; lookup < lookups.size(); lookup++) {
                inferred[lookup] += fact.taken(lookup).inferred() ? 1 : 0;
                unknown[lookup] += fact.taken(lookup).id() == VersionColumns.UNKNOWN ? 1 : 0;
            }
        }
    }

    void finish(Load load) {
        targets.stream().distinct().forEach(SurrogateKeyResolver::finish);
        for (int i = 0; i < lookups.size(); i++) {
            if (inferred[i] + unknown[i] > 0) {
                load.note(
                        "%s: %,d took an inferred member and %,d the unknown member of %s",
                        lookups.get(i).column(),
                        inferred[i],
                        unknown[i],
                        targets.get(i).name());
            }
        }
    }

    private static void take(int lookup, List<Fact> facts, Function<List<Values>, List<List<Version>>> find) {
        if (facts.isEmpty()) {
            return;
        }
        Iterator<List<Version>> found = find.apply(facts.stream()
                        .map(fact -> requireNonNull(fact.key(lookup)))
                        .toList())
                .iterator();
        for (Fact fact : facts) {
            List<Version> candidates = found.next();
            if (!candidates.isEmpty()) {
                fact.resolve(lookup, VersionSelector.at(candidates, fact.time()));
            }
        }
    }

    private @Nullable Rejection obstacle(int index, Fact fact, boolean noUnknown) {
        Lookup lookup = lookups.get(index);
        SurrogateKeyResolver target = targets.get(index);
        Values key = fact.key(index);
        String reason = null;
        if (lookup.missing() == Lookup.Missing.REJECT || noUnknown) {
            reason = key == null
                    ? "is empty, but the lookup in " + target.name() + " needs a key"
                    : "is not in " + target.name() + "; add it there first";
        } else if (lookup.missing() == Lookup.Missing.INFER && key != null && !target.canInfer()) {
            reason = "is not in " + target.name()
                    + ", whose table has no inferred flag for a placeholder; load it first, or set missing: unknown";
        }
        return reason == null
                ? null
                : new Rejection(
                        Outcome.REJECTED,
                        fact.line(),
                        keyOf.apply(fact),
                        String.join(", ", lookup.from()),
                        key == null ? null : key.toString(),
                        reason);
    }

    private static SurrogateKeyResolver open(Load load, Feeds feeds, Lookup.Target target) {
        if (target instanceof Lookup.OfTable table) {
            return new TableKeyResolver(load.session(), (FactFeed) load.feed(), table);
        }
        Feed feed = feeds.named(((Lookup.OfFeed) target).feed());
        return feed instanceof CalendarFeed calendar
                ? new CalendarTable(load.session(), calendar)
                : new DimensionKeyResolver(load, (DimensionFeed) feed);
    }
}
