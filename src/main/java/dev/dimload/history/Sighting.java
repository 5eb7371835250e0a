package dev.dimload.history;

import java.time.Instant;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.longlong.Roaring64NavigableMap;

/**
 * Members that one load found to be just as their last stored observation says, at the cost of a bit each. A snapshot
 * says this of every member, the deleted ones too, and needs no bits.
 *
 * @param at null where each member repeated its newest observation, time and all
 * @param untracked the untracked columns' values that the members shared, where those were not the last observation's
 * @param members surrogate keys, any one of a member's standing for it; null for a snapshot
 * @param onlyAbsence for a snapshot whose rows carry their own times, which at its own time speaks only of who is missing
 */
public record Sighting(
        @Nullable Instant at,
        Arrival arrival,
        Coverage coverage,
        @Nullable Values untracked,
        @Nullable Roaring64NavigableMap members,
        boolean onlyAbsence) {

    boolean includes(StoredMember member) {
        if (members == null) {
            return member.entries().stream().noneMatch(entry -> entry.shielded() && entry.load() == arrival.load());
        }
        for (long number : member.numbers()) {
            if (members.contains(number)) {
                return true;
            }
        }
        return false;
    }
}
