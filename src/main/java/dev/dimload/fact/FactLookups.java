package dev.dimload.fact;

import static java.util.Objects.requireNonNull;

import dev.dimload.dimension.keys.CalendarTable;
import dev.dimload.dimension.keys.DimensionKeyResolver;
import dev.dimload.dimension.keys.SurrogateKeyResolver;
import dev.dimload.dimension.keys.TableKeyResolver;
import dev.dimload.dimension.table.VersionColumns;
import dev.dimload.feed.CalendarFeed;
import dev.dimload.feed.DimensionFeed;
import dev.dimload.feed.Feed;
import dev.dimload.feed.Lookup;
import dev.dimload.feed.file.Feeds;
import dev.dimload.history.Outcome;
import dev.dimload.history.Values;
import dev.dimload.history.Version;
import dev.dimload.history.VersionSelector;
import dev.dimload.ledger.Ledger;
import dev.dimload.load.Chunk;
import dev.dimload.load.Rejection;
import dev.dimload.load.RowTally;
import dev.dimload.warehouse.Session;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Gives a chunk's facts their surrogate keys. */
final class FactLookups {
    private final List<Lookup> lookups;
    private final List<SurrogateKeyResolver> targets;
    private final Function<Fact, String> keyOf;
    private final EarlierChoices choices;
    private final long[] inferred;
    private final long[] unknown;

    private FactLookups(
            List<Lookup> lookups,
            List<SurrogateKeyResolver> targets,
            Function<Fact, String> keyOf,
            EarlierChoices choices) {
        this.choices = choices;
        this.lookups = lookups;
        this.targets = targets;
        this.keyOf = keyOf;
        this.inferred = new long[lookups.size()];
        this.unknown = new long[lookups.size()];
    }

    /** Creates the dimensions and fills the calendars that are not there yet. */
    static FactLookups open(
            Session session,
            FactTable facts,
            Feeds feeds,
            Ledger.Ticket ticket,
            RowTally tally,
            EarlierChoices choices) {
        Function<Lookup.Target, SurrogateKeyResolver> open = target -> {
            if (target instanceof Lookup.OfTable table) {
                return new TableKeyResolver(session, facts.feed().name(), table);
            }
            Feed feed = feeds.named(((Lookup.OfFeed) target).feed());
            if (feed instanceof DimensionFeed dimension) {
                return DimensionKeyResolver.open(session, dimension, ticket, note -> tally.note("%s", note));
            }
            CalendarTable calendar = CalendarTable.open(session, (CalendarFeed) feed);
            calendar.fill();
            return calendar;
        };
        Map<Lookup.Target, SurrogateKeyResolver> opened = new HashMap<>();
        List<Lookup> lookups = facts.feed().lookups();
        Stream<SurrogateKeyResolver> targets =
                lookups.stream().map(lookup -> opened.computeIfAbsent(lookup.target(), open));
        return new FactLookups(lookups, targets.toList(), facts::show, choices);
    }

    /** The fact's cells, with the business key in place of a placeholder's surrogate key, which a second pass would draw anew. */
    Values steadyCells(Fact fact) {
        @Nullable String[] cells = fact.cells().clone();
        for (int i = 0; i < lookups.size(); i++) {
            if (fact.taken(i).inferred()) {
                Values key = targets.get(i).normal(requireNonNull(fact.key(i)));
                cells[cells.length - lookups.size() + i] = "inferred " + Arrays.toString(key.array());
            }
        }
        return new Values(cells);
    }

    List<SurrogateKeyResolver> targets() {
        return targets;
    }

    /** Takes the versions that are there, and leaves out the facts that no stand-in may serve. */
    void resolve(Chunk<Fact> chunk) {
        takeVersions(chunk.rows());
        for (int i = 0; i < lookups.size(); i++) {
            int lookup = i;
            if (chunk.rows().stream().anyMatch(fact -> !fact.isResolved(lookup))) {
                boolean noUnknown = targets.get(lookup) instanceof TableKeyResolver table && !table.provideUnknown();
                chunk.leaveOut(fact -> fact.isResolved(lookup) ? null : obstacle(lookup, fact, noUnknown));
            }
        }
    }

    /** Only now, so that a row that is left out leaves no placeholder behind. */
    void addStandIns(List<Fact> facts) {
        for (int i = 0; i < lookups.size(); i++) {
            int lookup = i;
            SurrogateKeyResolver target = targets.get(lookup);
            boolean infers = lookups.get(lookup).missing() == Lookup.Missing.INFER;
            Map<Boolean, List<Fact>> open = facts.stream()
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
    void takeVersions(List<Fact> facts) {
        for (int i = 0; i < lookups.size(); i++) {
            int lookup = i;
            List<Fact> keyed =
                    facts.stream().filter(fact -> fact.key(lookup) != null).toList();
            take(lookup, keyed, targets.get(lookup)::find);
        }
    }

    /** For a fact that is loaded in the end. */
    void count(Fact fact) {
        for (int lookup = 0; lookup < lookups.size(); lookup++) {
            inferred[lookup] += fact.taken(lookup).inferred() ? 1 : 0;
            unknown[lookup] += fact.taken(lookup).id() == VersionColumns.UNKNOWN ? 1 : 0;
        }
    }

    void finish(RowTally tally) {
        targets.stream().distinct().forEach(SurrogateKeyResolver::finish);
        for (int i = 0; i < lookups.size(); i++) {
            if (inferred[i] + unknown[i] > 0) {
                tally.note(
                        "%s: %,d took an inferred member and %,d the unknown member of %s",
                        lookups.get(i).column(),
                        inferred[i],
                        unknown[i],
                        targets.get(i).name());
            }
        }
    }

    private void take(int lookup, List<Fact> facts, Function<List<Values>, List<List<Version>>> find) {
        if (facts.isEmpty()) {
            return;
        }
        Stream<Values> keys = facts.stream().map(fact -> requireNonNull(fact.key(lookup)));
        Iterator<List<Version>> found = find.apply(keys.toList()).iterator();
        for (Fact fact : facts) {
            List<Version> candidates = found.next();
            if (!candidates.isEmpty()) {
                fact.resolve(
                        lookup,
                        fact.time() == null
                                ? choices.choose(lookups.get(lookup).column(), candidates)
                                : VersionSelector.at(candidates, fact.time()));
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
        String from = String.join(", ", lookup.from());
        return reason == null
                ? null
                : new Rejection(
                        Outcome.REJECTED, fact.line(), keyOf.apply(fact), from, Objects.toString(key, null), reason);
    }
}
