package dev.dimload.history;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.LongUnaryOperator;
import org.jspecify.annotations.Nullable;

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
        Rewound rewound = rewindWhatIsLeft(rows);
        return rewound.isComplete() ? Optional.of(rewound.rows()) : Optional.empty();
    }

    /** {@code written} has the row for each undo record, as the load left it, or null where that is missing. */
    public record Rewound(List<Version> rows, List<@Nullable Version> written) {
        public boolean isComplete() {
            return written.stream().allMatch(Objects::nonNull);
        }
    }

    public Rewound rewindWhatIsLeft(List<Version> rows) {
        List<@Nullable Version> written = new ArrayList<>(undoRecords.size());
        if (undoRecords.isEmpty()) {
            return new Rewound(rows, written);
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
            Version row = found == null ? null : found.poll();
            written.add(row);
            if (row != null && undoRecord.prior() != null) {
                earlier.add(undoRecord.restore(row, undoRecord.prior()));
            }
        }
        unmatched.values().forEach(earlier::addAll);
        return new Rewound(earlier, written);
    }

    JournalEntry with(List<Observation> otherObserved, List<UndoRecord> otherRecords) {
        return new JournalEntry(load, fields, otherObserved, otherRecords, shielded);
    }

    /**
     * A member's entries once the loads up to this one can no longer be undone. All that they did to a row is recorded as
     * done by the first, which still leads back to the rows that the history starts from.
     *
     * @param epochOf tells a load's epoch, at whose start the rows must remain known
     */
    public static List<JournalEntry> pruned(List<JournalEntry> entries, long lastPruned, LongUnaryOperator epochOf) {
        List<JournalEntry> pruned = new ArrayList<>();
        Map<Long, JournalEntry> firstOfRow = new HashMap<>();
        for (JournalEntry entry : entries) {
            JournalEntry own = entry.with(entry.observed(), new ArrayList<>());
            for (UndoRecord later : entry.undoRecords()) {
                JournalEntry first = firstOfRow.get(later.id());
                if (entry.load() > lastPruned
                        || later.id() == Version.NO_ID
                        || first == null
                        || !first.fields().equals(entry.fields())
                        || epochOf.applyAsLong(first.load()) != epochOf.applyAsLong(entry.load())) {
                    own.undoRecords().add(later);
                    firstOfRow.put(later.id(), own);
                } else {
                    first.undoRecords()
                            .replaceAll(earlier -> earlier.id() == later.id() ? earlier.followedBy(later) : earlier);
                }
            }
            pruned.add(own);
        }
        return pruned;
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
