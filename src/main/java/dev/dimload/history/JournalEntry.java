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
        long load, List<Field> fields, List<Observation> observed, List<UndoRecord> undoRecords, boolean shielded) {

    /** The rows as they were before this load, or nothing if one that it wrote is missing. */
    public Optional<List<Version>> rewind(List<Version> rows) {
        if (undoRecords.isEmpty()) {
            return Optional.of(rows);
        }
        Map<Long, Deque<Version>> unmatched = new LinkedHashMap<>();
        for (Version row : rows) {
            long identity = row.id() == Version.NO_ID ? UndoRecord.digest(row, fields) : row.id();
            unmatched.computeIfAbsent(identity, any -> new ArrayDeque<>(1)).add(row);
        }
        List<Version> earlier = new ArrayList<>();
        for (UndoRecord undoRecord : undoRecords) {
            Deque<Version> found =
                    unmatched.get(undoRecord.id() == Version.NO_ID ? undoRecord.digest() : undoRecord.id());
            if (found == null || found.isEmpty()) {
                return Optional.empty();
            }
            Version row = found.remove();
            if (undoRecord.prior() != null) {
                earlier.add(undoRecord.restore(row, undoRecord.prior()));
            }
        }
        unmatched.values().forEach(earlier::addAll);
        return Optional.of(earlier);
    }

    /** Whether someone else has changed a row since this load wrote it. */
    public boolean isOverwritten(List<Version> rows) {
        Map<Long, Long> written = new HashMap<>();
        undoRecords.forEach(undoRecord -> written.put(undoRecord.id(), undoRecord.digest()));
        return rows.stream().anyMatch(row -> {
            Long digest = written.get(row.id());
            return row.id() != Version.NO_ID && digest != null && digest != UndoRecord.digest(row, fields);
        });
    }
}
