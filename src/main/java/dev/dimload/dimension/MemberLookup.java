package dev.dimload.dimension;

import com.carrotsearch.hppc.LongHashSet;
import dev.dimload.history.Member;
import dev.dimload.history.Observation;
import dev.dimload.history.Past;
import dev.dimload.history.Plan;
import dev.dimload.history.Sightings;
import dev.dimload.history.Values;
import dev.dimload.history.Version;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The dimension lookup, a chunk at a time: digests first, then the table's rows, then the journal. */
final class MemberLookup {
    /** Probing a key costs about as much as scanning this many rows. */
    private static final int ROWS_A_PROBE = 6;

    private static final int SCAN_FROM_ROWS = 2000;

    private final Pass pass;
    private @Nullable CurrentDigests digests;
    private LongHashSet strayFixed = new LongHashSet();
    private LongHashSet strayRiders = new LongHashSet();

    MemberLookup(Pass pass) {
        this.pass = pass;
    }

    Matches find(Chunk chunk, long expectedRows) {
        List<Incoming> members = chunk.members();
        Matches matches = new Matches(members.size());
        scanIfWorthIt(members, expectedRows);
        List<Integer> open = new ArrayList<>();
        for (int i = 0; i < members.size(); i++) {
            Match same = digests == null ? null : byDigest(digests, members.get(i));
            if (same != null) {
                matches.set(i, same);
            } else if (!pass.startedEmpty() || !isInOrder(members.get(i), List.of())) {
                open.add(i);
            }
        }
        List<Values> keys =
                open.stream().map(i -> members.get(i).first().values()).toList();
        List<List<Version>> rows = pass.startedEmpty()
                ? Collections.nCopies(keys.size(), List.of())
                : pass.versions().soundOf(keys);
        List<Integer> deep = new ArrayList<>();
        for (int i = 0; i < open.size(); i++) {
            if (isInOrder(members.get(open.get(i)), rows.get(i)) && !needsJournal(rows.get(i))) {
                matches.set(open.get(i), new Match.Stored(rows.get(i)));
            } else {
                deep.add(i);
            }
        }
        if (!deep.isEmpty()) {
            Instant earliest = deep.stream()
                    .map(i -> members.get(open.get(i)).first().at())
                    .min(Comparator.naturalOrder())
                    .orElseThrow();
            Sightings sightings = pass.memory()
                    .sightings()
                    .since(earliest, pass.epoch(), pass.timing().arrival());
            Iterator<Member> recalled = pass.memory()
                    .recall(
                            deep.stream().map(keys::get).toList(),
                            deep.stream().map(rows::get).toList(),
                            pass.epoch())
                    .iterator();
            deep.forEach(i -> matches.set(
                    open.get(i),
                    new Match.Recalled(recalled.next(), sightings, !isInOrder(members.get(open.get(i)), rows.get(i)))));
        }
        return matches;
    }

    void close() {
        if (digests != null) {
            digests.release();
            digests = null;
        }
    }

    private boolean isInOrder(Incoming incoming, List<Version> rows) {
        Instant at = incoming.first().at();
        return incoming.rows().size() == 1 && at.isAfter(pass.horizon()) && !at.isBefore(Past.lastBoundary(rows));
    }

    /** Whether the rows alone leave open what was last observed, or what stands for the member in a sighting. */
    private boolean needsJournal(List<Version> rows) {
        boolean anyCurrent = false;
        boolean anyEmpty = false;
        for (Version row : rows) {
            anyCurrent |= row.period().current();
            anyEmpty |= row.period().isEmpty();
        }
        return !rows.isEmpty()
                && (pass.dimension().rules().hidesValues()
                        || rows.get(0).id() == Version.NO_ID
                        || (anyEmpty && !anyCurrent));
    }

    private @Nullable Match byDigest(CurrentDigests current, Incoming incoming) {
        Digest.Of digest = incoming.rows().get(0).digest();
        Observation row = incoming.first();
        int slot = digest == null || !row.at().isAfter(pass.horizon()) ? CurrentDigests.NONE : current.find(digest);
        if (digest == null || slot == CurrentDigests.NONE || strayFixed.contains(incoming.member())) {
            return null;
        }
        boolean plain = current.sameRiders(slot, digest) && !strayRiders.contains(incoming.member());
        Plan.Sighted sighted = plain ? pass.seen().plain(row) : pass.seen().withRiders(row);
        return pass.seen().admits(sighted) ? new Match.Same(current.id(slot), sighted) : null;
    }

    private void scanIfWorthIt(List<Incoming> members, long expectedRows) {
        DimensionTable dimension = pass.dimension();
        if (digests != null
                || expectedRows < Math.max(SCAN_FROM_ROWS, dimension.table().estimatedRows() / ROWS_A_PROBE)) {
            return;
        }
        long helped = members.stream()
                .filter(incoming -> incoming.rows().get(0).digest() != null
                        && incoming.first().at().isAfter(pass.horizon()))
                .count();
        if (helped > members.size() / 2) {
            digests = CurrentDigests.scan(pass.load().session(), dimension, pass.coverage());
            if (dimension.rules().hidesValues()) {
                strayFixed = pass.memory().journal().straying(Plan.Strays.IN_FIXED, pass.epoch());
                strayRiders = pass.memory().journal().straying(Plan.Strays.IN_RIDERS, pass.epoch());
            }
        }
    }
}
