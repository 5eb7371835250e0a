package dev.dimload.history;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * All that is stored about one member.
 *
 * @param entries its journal, in the order of the loads
 * @param numbers what stands for it in a {@link Sighting}
 * @param origin the load that made its first row without a journal entry; that row is its first observation
 */
public record Member(
        List<Version> rows,
        List<Entry> entries,
        List<Long> numbers,
        @Nullable Origin origin) {

    public record Origin(long id, Arrival arrival, Coverage coverage) {}
}
