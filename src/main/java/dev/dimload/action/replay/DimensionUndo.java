package dev.dimload.action.replay;

import static java.util.Objects.requireNonNull;

import dev.dimload.dimension.keys.DimensionLookups;
import dev.dimload.dimension.keys.Repointing;
import dev.dimload.dimension.keys.TrackedDimension;
import dev.dimload.dimension.load.MemberBatches;
import dev.dimload.dimension.table.DimensionDdl;
import dev.dimload.dimension.table.DimensionJournal;
import dev.dimload.dimension.table.DimensionTable;
import dev.dimload.dimension.table.VersionStore;
import dev.dimload.feed.file.Feeds;
import dev.dimload.history.Attribute;
import dev.dimload.history.Edit;
import dev.dimload.history.Field;
import dev.dimload.history.Values;
import dev.dimload.history.Version;
import dev.dimload.ledger.CreatedKeys;
import dev.dimload.ledger.FeedState;
import dev.dimload.ledger.Journal;
import dev.dimload.ledger.Ledger;
import dev.dimload.load.Chunk;
import dev.dimload.problem.Refusal;
import dev.dimload.source.LazyIterator;
import dev.dimload.warehouse.RowFilter;
import dev.dimload.warehouse.Session;
import dev.dimload.warehouse.TableColumn;
import dev.dimload.warehouse.UndoDelete;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.LongFunction;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** Takes a dimension's latest load back out of its table, by the journal. */
final class DimensionUndo {
    private final Session session;
    private final DimensionTable dimension;
    private final DimensionJournal history;
    private final VersionStore versions;
    private final Repointing repointing;
    private final UndatedRepointing undated;
    private final TakenVersions takenAfterwards;
    private final DimensionLookups lookups;
    private final HandValueGuard guard;
    private final List<TableColumn> loadedColumns;

    private final List<Attribute> toRefill;
    private long removed;
    private long restored;

    private DimensionUndo(Session session, Feeds feeds, DimensionTable dimension, FeedState state) {
        this.session = session;
        this.dimension = dimension;
        this.history = new DimensionJournal(session, dimension);
        this.versions = new VersionStore(session, dimension, note -> {});
        this.repointing = new Repointing(session, dimension);
        this.undated = new UndatedRepointing(session, feeds, dimension);
        this.takenAfterwards = new TakenVersions(session, dimension);
        this.lookups = new DimensionLookups(session, feeds, dimension);
        this.guard = new HandValueGuard(
                session, dimension.feed().name(), dimension.key().columns());
        this.toRefill = DimensionDdl.currentValuesAfter(dimension, state);
        this.loadedColumns = new ArrayList<>(dimension.filledColumns());
        dimension.rules().attributes().stream()
                .flatMap(attribute -> toRefill.contains(attribute) ? Stream.of(attribute.field()) : attribute.fields())
                .filter(field -> !state.shape().columns().contains(field.name()))
                .forEach(field -> loadedColumns.remove(dimension.slots().get(field.slot())));
    }

    /** Nothing where the feed has no load in force. */
    static Optional<Undo.UndoResult> latest(Session session, Feeds feeds, TrackedDimension tracked) {
        return tracked.latestInForce()
                .map(state -> new DimensionUndo(session, feeds, tracked.table().orElseThrow(), state).undo(state));
    }

    private Undo.UndoResult undo(FeedState state) {
        for (String name : state.shape().columns()) {
            if (!dimension.slotNames().contains(name)) {
                throw new Refusal(
                        "load %d wrote the column %s, which is no longer in the feed; put it back or replay first",
                        state.load(), name);
            }
        }
        toRefill.forEach(attribute ->
                checkUnedited(attribute.currentValue().orElseThrow().slot()));
        LazyIterator.batches(history.journal().ofLoad(state.load()), Chunk.MOST_ROWS)
                .forEachRemaining(lines -> undo(
                        lines.stream()
                                .filter(line -> !line.entry().undoRecords().isEmpty())
                                .toList(),
                        state.load()));
        for (CreatedKeys.Range range : history.created().ofLoad(state.load())) {
            takeBack(range);
        }
        Ledger.Ticket ticket = new Ledger(session).open(dimension.feed().name(), true);
        long repointed = lookups.finish(() -> repointing.afterUndo(state.load()), ticket, note -> {})
                + undated.finish(takenAfterwards, state.load());
        toRefill.forEach(attribute -> DimensionDdl.fillCurrent(session, dimension, attribute));
        FormerColumns.forgetRemoved(session, dimension);
        TrackedDimension.remember(session, dimension);
        return new Undo.UndoResult(
                state.load(), removed - repointing.placeholders(), restored, repointed, repointing.placeholders());
    }

    private void checkUnedited(int currentValue) {
        DerivedCells derived = new DerivedCells(session, dimension);
        new MemberBatches(session, dimension, false).forEach((keys, members) -> {
            List<Version> edited = members.stream()
                    .flatMap(rows -> rows.stream().filter(row -> !derived.contains(row, currentValue, rows)))
                    .toList();
            guard.checkOverwrite(versions.filter(edited), dimension.slots().get(currentValue), false);
        });
    }

    /** The new members for which the load wrote no journal entry. */
    private void takeBack(CreatedKeys.Range range) {
        List<Field> fields = dimension.earlierLoads(session).fieldsOf(range.load());
        long count = 0;
        boolean edited = false;
        LongFunction<Optional<CreatedKeys.FirstRow>> written =
                history.created().firstRows(range.first(), range.last(), range.load());
        for (Iterator<Version> rows = versions.between(range.first(), range.last()); rows.hasNext(); count++) {
            Version row = rows.next();
            edited |= written.apply(row.id()).orElseThrow().differsFrom(row, fields);
        }
        if (edited || count != range.last() - range.first() + 1) {
            throw new Refusal(
                    "members that load %d added to %s were changed, removed or renumbered by hand, so undo cannot be exact without --force",
                    range.load(), dimension.table().name());
        }
        RowFilter added = RowFilter.where(
                dimension.table(), dimension.sql("t.{surrogate} between {} and {}", range.first(), range.last()));
        guard.checkRemoval(added, loadedColumns);
        removed += count;
        lookups.noteRemoved(LongStream.rangeClosed(range.first(), range.last()));
        if (repointing.hasFacts()) {
            repointing.markForDeletion(range);
        } else {
            dimension.table().expecting(count).accept(UndoDelete.run(session, added));
        }
    }

    private void undo(List<Journal.Line> lines, long load) {
        List<List<Version>> members =
                versions.of(lines.stream().map(Journal.Line::key).toList());
        undated.note(members);
        Iterator<List<Version>> stored = members.iterator();
        List<List<Version>> rewound = new ArrayList<>();
        List<Edit> edits = new ArrayList<>();
        List<Version> toDelete = new ArrayList<>();
        for (Journal.Line line : lines) {
            List<Version> rows = stored.next();
            Map<Values, Version> earlier = rewind(line, rows);
            List<Edit> own = new ArrayList<>();
            List<Version> gone = new ArrayList<>();
            for (Version row : rows) {
                Version before = earlier.get(row.address());
                if (before == null) {
                    gone.add(row);
                } else if (!before.equals(row)) {
                    own.add(new Edit(row, before));
                }
            }
            rewound.add(List.copyOf(earlier.values()));
            repointing.note(rows, own, gone);
            edits.addAll(own);
            toDelete.addAll(gone);
        }
        if (undated.hasFacts()) {
            takenAfterwards.add(rewound, load);
        }
        guard.checkRemoval(versions.filter(toDelete), loadedColumns);
        restored += edits.size();
        removed += toDelete.size();
        new VersionRemover(versions, repointing, lookups).apply(edits, toDelete);
    }

    /** The member's rows before the load, by address. A placeholder goes if a real version comes back. */
    private Map<Values, Version> rewind(Journal.Line line, List<Version> rows) {
        List<Version> earlier = line.entry().rewind(rows).orElse(null);
        if (earlier == null || line.entry().isOverwritten(rows)) {
            String problem = "its rows were changed by hand after load "
                    + line.entry().load() + ", so undo cannot be exact without --force";
            throw dimension.refusal(line.key(), problem);
        }
        boolean real = earlier.stream().anyMatch(row -> !row.inferred() && !row.isEmpty());
        return earlier.stream()
                .filter(row -> !(real && row.inferred()))
                .collect(Collectors.toMap(row -> requireNonNull(row.address()), Function.identity()));
    }
}
