package dev.dimload.fact;

import static java.util.Objects.requireNonNull;

import dev.dimload.dimension.keys.OpenLookup;
import dev.dimload.dimension.keys.SurrogateKeyResolver;
import dev.dimload.dimension.table.VersionColumns;
import dev.dimload.history.Outcome;
import dev.dimload.history.Values;
import dev.dimload.history.Version;
import dev.dimload.history.VersionSelector;
import dev.dimload.load.Chunk;
import dev.dimload.load.Rejection;
import dev.dimload.load.RowTally;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Gives a chunk's facts their surrogate keys. */
final class FactLookups {
    private final List<OpenLookup> lookups;
    private final Function<Fact, String> keyOf;
    private final UndatedChoice choice;

    FactLookups(List<OpenLookup> lookups, Function<Fact, String> keyOf, UndatedChoice choice) {
        this.lookups = lookups;
        this.keyOf = keyOf;
        this.choice = choice;
    }

    /** The fact's cells, with the business key in place of a placeholder's surrogate key, which a second pass would draw anew. */
    Values steadyCells(Fact fact) {
        @Nullable String[] cells = fact.cells().clone();
        for (int i = 0; i < lookups.size(); i++) {
            if (fact.taken(i).inferred()) {
                Values key = lookups.get(i).target().normal(requireNonNull(fact.key(i)));
                cells[cells.length - lookups.size() + i] = "inferred " + Arrays.toString(key.array());
            }
        }
        return new Values(cells);
    }

    List<SurrogateKeyResolver> targets() {
        return lookups.stream().map(OpenLookup::target).toList();
    }

    /** Takes the versions that are there, and leaves out the facts that no stand-in may serve. */
    void resolve(Chunk<Fact> chunk) {
        takeVersions(chunk.rows());
        for (int i = 0; i < lookups.size(); i++) {
            int lookup = i;
            chunk.leaveOut(
                    fact -> fact.isResolved(lookup) ? null : obstacle(lookups.get(lookup), fact, fact.key(lookup)));
        }
    }

    /** Only now, so that a row that is left out leaves no placeholder behind. */
    void addStandIns(List<Fact> facts) {
        for (int i = 0; i < lookups.size(); i++) {
            int lookup = i;
            SurrogateKeyResolver target = lookups.get(lookup).target();
            Map<Boolean, List<Fact>> open = facts.stream()
                    .filter(fact -> !fact.isResolved(lookup))
                    .collect(Collectors.partitioningBy(
                            fact -> lookups.get(lookup).infers(fact.key(lookup))));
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
            take(lookup, keyed, lookups.get(lookup)::find);
        }
    }

    /** For a fact that is loaded in the end. */
    void count(Fact fact) {
        for (int lookup = 0; lookup < lookups.size(); lookup++) {
            lookups.get(lookup).count(fact.taken(lookup));
        }
    }

    void finish(RowTally tally) {
        lookups.forEach(lookup -> lookup.finish(note -> tally.note("%s", note)));
    }

    private void take(int lookup, List<Fact> facts, Function<List<Values>, List<List<Version>>> find) {
        if (facts.isEmpty()) {
            return;
        }
        Iterator<List<Version>> found = find.apply(keysOf(facts, lookup)).iterator();
        List<Fact> undated = new ArrayList<>();
        List<List<Version>> ofUndated = new ArrayList<>();
        for (Fact fact : facts) {
            List<Version> candidates = found.next();
            if (fact.time() == null && candidates.size() > 1) {
                undated.add(fact);
                ofUndated.add(candidates);
            } else if (!candidates.isEmpty()) {
                fact.resolve(lookup, VersionSelector.at(candidates, fact.time()));
            }
        }
        if (!undated.isEmpty()) {
            Iterator<Version> chosen = choice.choose(lookups.get(lookup).target(), keysOf(undated, lookup), ofUndated)
                    .iterator();
            undated.forEach(fact -> fact.resolve(lookup, chosen.next()));
        }
    }

    private static List<Values> keysOf(List<Fact> facts, int lookup) {
        return facts.stream().map(fact -> requireNonNull(fact.key(lookup))).toList();
    }

    private @Nullable Rejection obstacle(OpenLookup lookup, Fact fact, @Nullable Values key) {
        String reason = lookup.obstacle(key);
        String from = String.join(", ", lookup.lookup().from());
        return reason == null
                ? null
                : new Rejection(
                        Outcome.REJECTED, fact.line(), keyOf.apply(fact), from, Objects.toString(key, null), reason);
    }
}
