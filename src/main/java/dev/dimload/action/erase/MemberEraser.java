package dev.dimload.action.erase;

import dev.dimload.dimension.keys.DimensionLookups;
import dev.dimload.dimension.table.DimensionJournal;
import dev.dimload.dimension.table.DimensionTable;
import dev.dimload.dimension.table.ErasedMembers;
import dev.dimload.dimension.table.VersionStore;
import dev.dimload.feed.file.Feeds;
import dev.dimload.history.Blanking;
import dev.dimload.history.Edit;
import dev.dimload.history.Field;
import dev.dimload.history.JournalEntry;
import dev.dimload.history.StoredMember;
import dev.dimload.history.Values;
import dev.dimload.history.Version;
import dev.dimload.ledger.CreatedKeys;
import dev.dimload.ledger.FeedState;
import dev.dimload.ledger.FeedStates;
import dev.dimload.ledger.HandValues;
import dev.dimload.ledger.Journal;
import dev.dimload.ledger.Ledger;
import dev.dimload.warehouse.Catalog;
import dev.dimload.warehouse.RowFilter;
import dev.dimload.warehouse.Session;
import dev.dimload.warehouse.TableColumn;
import java.time.Instant;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import org.apache.commons.lang3.ArrayUtils;
import org.jspecify.annotations.Nullable;

/** Blanks one member in its journal and its sightings, and tells how its rows must change. */
record MemberEraser(Session session, DimensionTable dimension, ErasedMembers.Erased member) {

    /**
     * What was found of the member.
     *
     * @param edits those that blank its rows, which are yet to be applied
     * @param starts the times of the versions that only the erased values set apart
     * @param otherColumns where all columns are erased, those outside the feed in which its rows have values
     */
    record Result(int versions, List<Edit> edits, Set<Instant> starts, boolean wasKnown, List<String> otherColumns) {}

    /** Every value that its erased columns have held. It only reads. */
    Set<String> values() {
        return member.blanking()
                .valuesIn(
                        lines(new DimensionJournal(session, dimension)).stream()
                                .map(Journal.Line::entry)
                                .toList(),
                        rows());
    }

    /** For all members at once, since one's lookup may point at another. */
    static void apply(Session session, Feeds feeds, DimensionTable dimension, List<Edit> edits) {
        new VersionStore(session, dimension, note -> {}).apply(edits.stream());
        // A surrogate key would still tell the value that it was looked up by.
        DimensionLookups lookups = new DimensionLookups(session, feeds, dimension);
        lookups.note(edits);
        lookups.finish(() -> 0, new Ledger(session).open(dimension.feed().name(), true), note -> {});
    }

    Result erase() {
        Blanking blanking = member.blanking();
        DimensionJournal journal = new DimensionJournal(session, dimension);
        List<Version> rows = rows();
        List<Journal.Line> lines = lines(journal);
        long epoch = new FeedStates(session, dimension.feed().name())
                .latest()
                .map(FeedState::epoch)
                .orElse(0L);
        StoredMember stored =
                journal.recall(List.of(member.key()), List.of(rows), epoch).get(0);
        Set<Instant> starts = blanking.lostStarts(dimension.rules(), stored);

        Blanking.Blanked blanked =
                blanking.of(lines.stream().map(Journal.Line::entry).toList(), rows, starts);
        Iterator<JournalEntry> entries = blanked.entries().iterator();
        journal.journal()
                .replace(lines.stream().map(line -> line.with(entries.next())).toList());
        for (Version first : blanked.firstRows()) {
            journal.created()
                    .firstRows(first.id(), first.id(), 0)
                    .apply(first.id())
                    .ifPresent(created -> {
                        List<Field> fields = journal.created().loads().fieldsOf(created.load());
                        journal.created()
                                .replaceDigest(
                                        first.id(),
                                        created.differsFrom(first, fields)
                                                ? 0
                                                : CreatedKeys.digest(blanking.of(first), fields));
                    });
        }
        int before = dimension.rules().firstUntracked();
        journal.sightings().erase(stored.numbers(), untracked -> {
            @Nullable String[] slots = ArrayUtils.addAll(new String[before], untracked.array());
            return dimension.rules().untracked(blanking.of(new Values(slots)));
        });
        List<Edit> edits = rows.stream()
                .map(row -> new Edit(row, row.inferred() ? asInferred(blanking.of(row)) : blanking.of(row)))
                .toList();
        return new Result(rows.size(), edits, starts, !rows.isEmpty() || !lines.isEmpty(), otherColumns(rows));
    }

    /** Nothing tells whether such a value is the person's, or something that another program needs. */
    private List<String> otherColumns(List<Version> rows) {
        if (rows.isEmpty() || !member.coversAll()) {
            return List.of();
        }
        RowFilter own = new VersionStore(session, dimension, note -> {}).filter(rows);
        HandValues values =
                new HandValues(session, dimension.feed().name(), dimension.key().columns());
        return values.columnsAtStake(own, dimension.filledColumns()).stream()
                .filter(column -> values.rowsWithOne(own, column).findAny().isPresent())
                .map(TableColumn::name)
                .toList();
    }

    /** A placeholder loses what was typed into it, and has again what the feed file gives it. */
    private Version asInferred(Version blanked) {
        @Nullable String[] slots = blanked.values().copy(dimension.rules().width());
        dimension.placeholderValues().forEach((slot, value) -> {
            if (member.blanking().blanks().containsKey(slot)) {
                slots[slot] = value;
            }
        });
        return blanked.with(new Values(slots));
    }

    private List<Version> rows() {
        boolean exists = Catalog.find(session, dimension.table().oid()).isPresent();
        return exists
                ? new VersionStore(session, dimension, note -> {})
                        .of(List.of(member.key()))
                        .get(0)
                : List.of();
    }

    private List<Journal.Line> lines(DimensionJournal journal) {
        return journal.journal().recallSince(List.of(member.key()), 0).get(0);
    }
}
