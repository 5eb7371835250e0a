package dev.dimload.history;

import static java.util.stream.Collectors.toSet;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.LongUnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What one load learned about one member and did to its rows.
 *
 * @param fields the columns that the feed had then
 * @param older set where the load made one change to all the versions that {@code undoRecords} leaves out
 * @param shielded whether a rejected row hid the member from this load's snapshot
 */
public record JournalEntry(
        long load,
        List<Field> fields,
        List<Observation> observed,
        List<UndoRecord> undoRecords,
        @Nullable OlderVersions older,
        boolean shielded) {

    /** For the edits that a load made to a member, of which it had read the rows {@code stored}. */
    public static JournalEntry of(
            long load, Rules rules, List<Observation> observed, List<Version> stored, List<Edit> edits) {
        Set<Edit> alike = OlderVersions.alike(rules, stored, edits);
        List<UndoRecord> records = new ArrayList<>(edits.size() - alike.size());
        for (Edit edit : edits) {
            if (alike.isEmpty() || !alike.contains(edit)) {
                records.add(UndoRecord.of(rules, edit));
            }
        }
        OlderVersions older = alike.isEmpty() ? null : OlderVersions.of(rules, alike);
        return new JournalEntry(load, rules.fields(), observed, records, older, false);
    }

    /** The rows as they were before this load, or nothing if one that it wrote is missing. */
    public Optional<List<Version>> rewind(List<Version> rows) {
        Rewound rewound = rewindWhatIsLeft(rows);
        return rewound.isComplete() ? Optional.of(rewound.rows()) : Optional.empty();
    }

    /**
     * A member's rows before a load.
     *
     * @param written the row for each undo record, as the load left it, or null where that is missing
     * @param older the same for the older versions
     */
    public record Rewound(
            List<Version> rows, List<@Nullable Version> written, List<Version> older, boolean isComplete) {
        /** The rows that the load wrote, and that its digests cover. */
        public Stream<Version> touched() {
            return Stream.concat(written.stream().filter(Objects::nonNull), older.stream());
        }
    }

    public Rewound rewindWhatIsLeft(List<Version> rows) {
        List<@Nullable Version> written = new ArrayList<>(undoRecords.size());
        if (undoRecords.isEmpty()) {
            return new Rewound(rows, written, List.of(), true);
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
                earlier.add(UndoRecord.restore(row, undoRecord.prior()));
            }
        }
        List<Version> olderRows = new ArrayList<>();
        for (Deque<Version> left : unmatched.values()) {
            for (Version row : left) {
                if (older == null || row.inferred()) {
                    earlier.add(row);
                } else {
                    olderRows.add(row);
                    earlier.add(older.restore(row));
                }
            }
        }
        boolean complete = !written.contains(null) && (older == null || older.count() == olderRows.size());
        return new Rewound(earlier, written, olderRows, complete);
    }

    /**
     * A row with no surrogate key is found by its digest, so one that this load added is left over once it is edited. It
     * is then told by its time, and only by its exact start where it could also be an older row that was reopened.
     */
    public List<Version> withoutEditedAdditions(Rewound rewound, Rules.Validity validity) {
        List<UndoRecord> missing = IntStream.range(0, undoRecords.size())
                .filter(i -> rewound.written().get(i) == null)
                .mapToObj(undoRecords::get)
                .toList();
        long additions = missing.stream().filter(undo -> undo.prior() == null).count();
        List<@Nullable Values> found = rewound.touched().map(Version::address).toList();
        List<Version> edited = rewound.rows().stream()
                .filter(row -> row.id() == Version.NO_ID && !found.contains(row.address()))
                .filter(row -> observed.stream()
                        .anyMatch(seen -> row.period().start().equals(validity.start(seen.at()))
                                || (additions == missing.size() && row.period().contains(seen.at()))))
                .sorted(Version.IN_TIME.reversed())
                .limit(additions)
                .toList();
        return rewound.rows().stream().filter(row -> !edited.contains(row)).toList();
    }

    JournalEntry with(
            List<Observation> otherObserved, List<UndoRecord> otherRecords, @Nullable OlderVersions otherOlder) {
        return new JournalEntry(load, fields, otherObserved, otherRecords, otherOlder, shielded);
    }

    /**
     * A member's entries once the loads up to this one can no longer be undone. All that they did to a row is recorded as
     * done by the first, which still leads back to the rows that the history starts from. A row that a correction has
     * emptied keeps its records, since they tell when facts with no time had to leave it.
     *
     * @param epochOf tells a load's epoch, at whose start the rows must remain known
     */
    public static List<JournalEntry> pruned(
            List<JournalEntry> entries, List<Version> rows, long lastPruned, LongUnaryOperator epochOf) {
        Set<Long> emptied = everEmpty(entries, rows);
        List<JournalEntry> pruned = new ArrayList<>();
        Map<Long, JournalEntry> firstOfRow = new HashMap<>();
        for (JournalEntry entry : entries) {
            if (entry.older() != null) {
                // It applies to the rows that have no record here, so no record may move out of this entry, or past it.
                firstOfRow.clear();
            }
            JournalEntry own = entry.with(entry.observed(), new ArrayList<>(), entry.older());
            for (UndoRecord later : entry.undoRecords()) {
                JournalEntry first = firstOfRow.get(later.id());
                if (entry.load() > lastPruned
                        || later.id() == Version.NO_ID
                        || emptied.contains(later.id())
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

    private static Set<Long> everEmpty(List<JournalEntry> entries, List<Version> rows) {
        Stream<Long> revived = entries.stream()
                .flatMap(entry -> entry.undoRecords().stream())
                .filter(undo -> undo.prior() != null && undo.prior().period().isEmpty())
                .map(UndoRecord::id);
        return Stream.concat(rows.stream().filter(Version::isEmpty).map(Version::id), revived)
                .collect(toSet());
    }

    /** Whether someone else has changed a row since this load wrote it. */
    public boolean isOverwritten(List<Version> rows) {
        if (older != null
                && older.digest() != OlderVersions.digest(rewindWhatIsLeft(rows).older(), fields)) {
            return true;
        }
        Map<Long, Long> written = new HashMap<>();
        undoRecords.forEach(undoRecord -> written.put(undoRecord.id(), undoRecord.digest()));
        return rows.stream().anyMatch(row -> {
            Long digest = written.get(row.id());
            return row.id() != Version.NO_ID && digest != null && digest != UndoRecord.digest(row, fields);
        });
    }
}
