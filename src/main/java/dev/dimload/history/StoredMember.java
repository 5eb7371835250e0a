package dev.dimload.history;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * All that is stored about one member.
 *
 * @param entries its journal, in the order of the loads
 * @param numbers what stands for it in a {@link Sighting}
 * @param origin the load that made its first row without a journal entry; that row is its first observation
 * @param epoch the first load under today's rules of history
 * @param lastSealed the time of its last journal entry from before the epoch, or {@code Instant.MIN}
 */
public record StoredMember(
        List<Version> rows,
        List<JournalEntry> entries,
        List<Long> numbers,
        @Nullable Creation origin,
        long epoch,
        Instant lastSealed) {

    public record Creation(long id, Arrival arrival, Coverage coverage) {}
}
