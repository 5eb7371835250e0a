package dev.dimload.history;

import java.time.Instant;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** At this time, this member had these values, or was gone. One that says it was gone holds only the key. */
public record Observation(Instant at, Presence kind, Values values, Coverage coverage, Arrival arrival) {

    public enum Presence {
        PRESENT,
        /** Listed by a snapshot, as back or as changed, under a time that is not new, and so dated by the file. */
        RETURNED,
        /** It started a version by values that were later erased, and so still does. */
        ERASED_CHANGE,
        /** A row with the delete marker. */
        DELETED,
        /** Missing from a snapshot. */
        UNLISTED
    }

    public boolean isGone() {
        return kind == Presence.DELETED || kind == Presence.UNLISTED;
    }

    Observation with(Presence other, Values otherValues) {
        return new Observation(at, other, otherValues, coverage, arrival);
    }

    Observation returningAt(Instant time) {
        return new Observation(time, Presence.RETURNED, values, coverage, arrival);
    }

    Observation filling(Set<Integer> fills) {
        return new Observation(at, kind, values, new Coverage(coverage.absent(), fills), arrival);
    }

    /** As a correction of another: a column that this one lacks keeps what the other said. */
    Observation correcting(Observation other) {
        if (isGone() || other.isGone()) {
            return this;
        }
        @Nullable String[] merged = values.copy(values.size());
        Set<Integer> absent = new HashSet<>(coverage.absent());
        absent.forEach(slot -> merged[slot] = other.values.get(slot));
        absent.retainAll(other.coverage.absent());
        Set<Integer> fills = new HashSet<>(coverage.fills());
        fills.addAll(other.coverage.fills());
        return new Observation(at, kind, new Values(merged), new Coverage(absent, fills), arrival);
    }
}
