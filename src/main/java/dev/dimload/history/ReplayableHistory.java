package dev.dimload.history;

import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;

/**
 * A member's history as it can be replayed: the sealed versions that it starts from, and the observations since.
 *
 * @param sealedUntil nothing before this time can change
 */
record ReplayableHistory(List<Version> sealed, Instant sealedUntil, NavigableMap<Instant, Observation> observations) {

    /** Takes the member's loads off its rows, last load first, down to what was there before them. */
    static ReplayableHistory of(Rules rules, StoredMember member, Sightings sightings) {
        List<Version> rows = member.rows();
        List<JournalEntry> entries = member.entries();
        int first = entries.size();
        while (first > 0) {
            Optional<List<Version>> earlier = entries.get(first - 1).rewind(rows);
            if (earlier.isEmpty()) {
                break; // Rows were removed by hand, and the history before goes with them.
            }
            rows = earlier.get();
            first--;
        }
        List<Version> sealed = Version.real(rows);
        NavigableMap<Instant, Observation> observations = new TreeMap<>();
        StoredMember.Creation origin = member.origin();
        if (origin != null
                && sealed.size() == 1
                && sealed.get(0).id() == origin.id()
                && sealed.get(0).period().current()) {
            Version row = sealed.remove(0);
            Values values = row.values().range(0, rules.observedWidth());
            Instant at = row.period().start();
            observations.put(
                    at, new Observation(at, Observation.Presence.PRESENT, values, origin.coverage(), origin.arrival()));
        }
        for (JournalEntry entry : entries.subList(first, entries.size())) {
            entry.observed().forEach(observation -> observations.put(observation.at(), observation));
        }
        // A row that changed nothing under the old rules left no boundary, but it still speaks for its time.
        Instant until = sealed.isEmpty()
                ? Instant.MIN
                : Collections.max(List.of(
                        lastBoundary(sealed),
                        member.lastSealed(),
                        sightings.latest(member, Instant.MAX, member.epoch())));
        return new ReplayableHistory(sealed, until, observations);
    }

    /** The latest time at which one of these rows starts or ends. */
    static Instant lastBoundary(List<Version> rows) {
        Instant last = Instant.MIN;
        for (Version row : rows) {
            Instant boundary = row.period().to() == null
                    ? row.period().start()
                    : row.period().end();
            last = boundary.isAfter(last) ? boundary : last;
        }
        return last;
    }

    /** False where the table holds something that dimload did not put there, which a replay would destroy. */
    boolean reproducesStoredRows(StoredMember member, Rules rules) {
        if (observations.isEmpty() || member.entries().isEmpty()) {
            return true;
        }
        Fold fold = new Fold(rules, sealed);
        observations.values().forEach(fold::observe);
        boolean afterSeal = !observations.firstKey().isBefore(sealedUntil);
        // A placeholder is left out, since re-pointing adds one, with no journal entry, beside a member's empty
        // intervals.
        return afterSeal
                && Diff.between(rules, Version.real(member.rows()), fold.versions())
                        .isEmpty();
    }

    /** The same member with all of its rows sealed, up to the last time that anything was heard of it. */
    ReplayableHistory sealedWhole(List<Version> rows, Instant lastSighting) {
        List<Version> all = Version.real(rows);
        Instant lastObservation = observations.isEmpty() ? sealedUntil : observations.lastKey();
        Instant until = Collections.max(List.of(sealedUntil, lastBoundary(all), lastObservation, lastSighting));
        return new ReplayableHistory(all, until, new TreeMap<>());
    }
}
