package dev.dimload.action.replay;

import dev.dimload.dimension.table.DimensionJournal;
import dev.dimload.history.JournalEntry;
import dev.dimload.history.LoadedCells;
import dev.dimload.history.Rules;
import dev.dimload.history.Version;
import dev.dimload.ledger.CreatedKeys;
import dev.dimload.ledger.EarlierLoads;
import dev.dimload.ledger.Journal;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.LongFunction;
import java.util.function.LongPredicate;
import org.jspecify.annotations.Nullable;

/** Takes a member's rows back through its loads, and checks them against the ledger's digests on the way. */
final class MemberRewinder {
    /**
     * A member before some loads.
     *
     * @param rows without a placeholder, which is no part of history unless it gave the key its spelling
     * @param edited whether someone else has changed what those loads wrote
     * @param verifiable whether the ledger has the digests that would show it
     * @param checked the cells of the rows that the load which is taken back touched, all of which its digests cover
     */
    record Past(List<Version> rows, boolean edited, boolean verifiable, LoadedCells loaded, LoadedCells checked) {
        boolean isIntact() {
            return verifiable && !edited;
        }
    }

    private final Rules rules;
    private final EarlierLoads loads;
    private final LongFunction<Optional<CreatedKeys.FirstRow>> created;
    private final @Nullable Long takenBack;

    /** The load that is {@code takenBack} needs no digests, since its values are meant to go. */
    MemberRewinder(Rules rules, DimensionJournal journal, @Nullable Long takenBack) {
        this.rules = rules;
        this.loads = journal.created().loads();
        // Read once, since the surrogate keys of one batch are spread over the whole table.
        this.created = journal.created().firstRows(Long.MIN_VALUE, Long.MAX_VALUE, 0);
        this.takenBack = takenBack;
    }

    /** Through the {@code wanted} loads, of which the rows must be as the last left them. */
    Past rewind(List<Version> stored, List<Journal.Line> lines, LongPredicate wanted) {
        List<Version> rows = stored;
        boolean edited = false;
        boolean verifiable = true;

        LoadedCells loaded = new LoadedCells();
        LoadedCells checked = new LoadedCells();
        for (int index = lines.size() - 1; index >= 0; index--) {
            JournalEntry entry = lines.get(index).entry();
            if (wanted.test(entry.load())) {
                JournalEntry.Rewound rewound = entry.rewindWhatIsLeft(rows);
                boolean hasDigests = loads.canVerify(entry.load());
                edited |= !rewound.isComplete() || (hasDigests && entry.isOverwritten(rows));
                verifiable &= hasDigests || isTakenBack(entry.load());
                loaded.note(rewound, entry.fields());
                if (hasDigests && isTakenBack(entry.load())) {
                    rewound.touched().forEach(row -> checked.noteWhole(row, entry.fields()));
                }
                rows = rewound.isComplete() ? rewound.rows() : entry.withoutEditedAdditions(rewound, rules.validity());
            }
        }
        List<Version> before = new ArrayList<>();
        for (Version row : rows) {
            CreatedKeys.FirstRow first = created.apply(row.id()).orElse(null);
            if (first != null && wanted.test(first.load())) {
                boolean hasDigest = first.digest() != null && loads.canVerify(first.load());
                edited |= hasDigest && first.differsFrom(row, loads.fieldsOf(first.load()));
                verifiable &= hasDigest || isTakenBack(first.load());
                loaded.noteWhole(row, loads.fieldsOf(first.load()));
            } else if (!row.inferred() || rules.key().hasSpellings()) {
                before.add(row);
            }
        }
        return new Past(before, edited, verifiable, loaded, checked);
    }

    private boolean isTakenBack(long load) {
        return takenBack != null && takenBack == load;
    }
}
