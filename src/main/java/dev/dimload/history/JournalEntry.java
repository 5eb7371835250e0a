package dev.dimload.history;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * What one load learned about one member and did to its rows.
 *
 * @param fields the columns that the feed had then
 * @param shielded whether a rejected row hid the member from this load's snapshot
 */
public record JournalEntry(
        long load, List<Field> fields, List<Observation> observed, List<UndoRecord> traces, boolean shielded) {

    /** The rows as they were before this load, or nothing if one that it wrote is missing. */
    public Optional<List<Version>> rewind(List<Version> rows) {
        if (traces.isEmpty()) {
            return Optional.of(rows);
        }
        Map<Long, Deque<Version>> unmatched = new LinkedHashMap<>();
        for (Version row : rows) {
            long identity = row.id() == Version.NO_ID ? UndoRecord.digest(row, fields) : row.id();
            unmatched.computeIfAbsent(identity, any -> new ArrayDeque<>(1)).add(row);
        }
        List<Version> earlier = new ArrayList<>();
        for (UndoRecord trace : traces) {
            Deque<Version> found = unmatched.get(trace.id() == Version.NO_ID ? trace.digest() : trace.id());
            if (found == null || found.isEmpty()) {
                return Optional.empty();
            }
            Version row = found.remove();
            if (trace.prior() != null) {
                earlier.add(trace.restore(row, trace.prior()));
            }
        }
        unmatched.values().forEach(earlier::addAll);
        return Optional.of(earlier);
    }

    /** Whether someone else has changed a row since this load wrote it. */
    public boolean isOverwritten(List<Version> rows) {
        Map<Long, Long> written = new HashMap<>();
        traces.forEach(trace -> written.put(trace.id(), trace.digest()));
        return rows.stream().anyMatch(row -> {
            Long digest = written.get(row.id());
            return row.id() != Version.NO_ID && digest != null && digest != UndoRecord.digest(row, fields);
        });
    }
}
