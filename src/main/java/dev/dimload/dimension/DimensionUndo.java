package dev.dimload.dimension;

import static java.util.Objects.requireNonNull;

import dev.dimload.feed.DimensionFeed;
import dev.dimload.history.Attribute;
import dev.dimload.history.Edit;
import dev.dimload.history.Scd;
import dev.dimload.history.Version;
import dev.dimload.ledger.CreatedKeys;
import dev.dimload.ledger.FeedState;
import dev.dimload.ledger.Journal;
import dev.dimload.load.Reading;
import dev.dimload.load.TakenBack;
import dev.dimload.problem.Refusal;
import dev.dimload.warehouse.Locks;
import dev.dimload.warehouse.Session;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Takes a dimension's latest load back out of its table, by the journal. */
public final class DimensionUndo {
    private final Session session;
    private final DimensionTable dimension;
    private final Memory memory;
    private final Versions versions;
    private final Repointing repointing;
    private long removed;
    private long restored;

    private DimensionUndo(Session session, DimensionTable dimension) {
        this.session = session;
        this.dimension = dimension;
        this.memory = new Memory(session, dimension);
        this.versions = new Versions(session, dimension, note -> {});
        this.repointing = new Repointing(session, dimension);
    }

    /** Nothing where the feed has no load in force. */
    public static Optional<TakenBack> latest(Session session, DimensionFeed feed) {
        Locks.writeDimension(session, feed.table());
        return DimensionTable.find(session, feed)
                .flatMap(dimension ->
                        dimension.state(session).map(state -> new DimensionUndo(session, dimension).undo(state)));
    }

    private TakenBack undo(FeedState state) {
        state.shape().columns().stream()
                .filter(name -> !dimension.slotNames().contains(name))
                .findFirst()
                .ifPresent(name -> {
                    throw new Refusal("load " + state.load() + " wrote the column " + name
                            + ", which is no longer in the feed; put it back first");
                });
        Iterator<Journal.Line> lines = memory.journal().ofLoad(state.load());
        while (lines.hasNext()) {
            List<Journal.Line> chunk = new ArrayList<>();
            while (chunk.size() < Reading.CHUNK_ROWS && lines.hasNext()) {
                chunk.add(lines.next());
            }
            undo(chunk.stream().filter(line -> !line.entry().traces().isEmpty()).toList());
        }
        for (CreatedKeys.Range range : memory.created().ofLoad(state.load())) {
            removed += range.last() - range.first() + 1;
            if (repointing.hasFacts()) {
                repointing.doom(range);
            } else {
                session.update(
                        "delete from %s t where %s between ? and ?"
                                .formatted(
                                        dimension.table().sql(),
                                        dimension.system().id()),
                        range.first(),
                        range.last());
            }
        }
        long repointed = repointing.afterUndo(state.load());
        for (Attribute attribute : dimension.rules().attributes()) {
            // The journal has nothing on a current column that was added after the load.
            if (attribute.scd() == Scd.TYPE_6
                    && dimension.table().owned()
                    && attribute.derived().stream()
                            .anyMatch(current -> !state.shape().columns().contains(current.name()))) {
                DimensionDdl.fillCurrent(session, dimension, attribute);
            }
        }
        return new TakenBack(
                state.load(), removed - repointing.placeholders(), restored, repointed, repointing.placeholders());
    }

    private void undo(List<Journal.Line> lines) {
        Iterator<List<Version>> stored =
                versions.of(lines.stream().map(Journal.Line::key).toList()).iterator();
        List<Edit> edits = new ArrayList<>();
        List<Version> doomed = new ArrayList<>();
        for (Journal.Line line : lines) {
            List<Version> rows = stored.next();
            Map<String, Version> earlier = rewind(line, rows);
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
            repointing.note(rows, own, gone);
            edits.addAll(own);
            doomed.addAll(gone);
        }
        restored += edits.size();
        removed += doomed.size();
        if (repointing.hasFacts()) {
            // A foreign key would not let them go before the facts have moved, so for now they only make way.
            doomed.forEach(row -> edits.add(new Edit(row, row.with(row.period().emptied()))));
        } else {
            versions.delete(doomed).run(session);
        }
        versions.writes(edits).forEach(write -> write.run(session));
    }

    /** The member's rows before the load, by address. A placeholder goes if a real version comes back. */
    private Map<String, Version> rewind(Journal.Line line, List<Version> rows) {
        List<Version> earlier = line.entry()
                .rewind(rows)
                .filter(any -> !line.entry().isOverwritten(rows))
                .orElseThrow(() -> new Refusal(HistoryCheck.about(
                        dimension,
                        dimension.rules().key().show(line.key()),
                        "its rows were changed by hand after load "
                                + line.entry().load() + ", so undo cannot be exact; nothing was undone")));
        boolean real = earlier.stream()
                .anyMatch(row -> !row.inferred() && !row.period().isEmpty());
        return earlier.stream()
                .filter(row -> !(real && row.inferred()))
                .collect(Collectors.toMap(row -> requireNonNull(row.address()), Function.identity()));
    }
}
