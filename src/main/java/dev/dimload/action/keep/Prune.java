package dev.dimload.action.keep;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;

import dev.dimload.dimension.keys.TrackedDimension;
import dev.dimload.dimension.load.MemberBatches;
import dev.dimload.dimension.table.DimensionBinder;
import dev.dimload.dimension.table.DimensionJournal;
import dev.dimload.dimension.table.DimensionTable;
import dev.dimload.dimension.table.VersionStore;
import dev.dimload.feed.DimensionFeed;
import dev.dimload.feed.FactFeed;
import dev.dimload.feed.Keep;
import dev.dimload.feed.RowFeed;
import dev.dimload.history.JournalEntry;
import dev.dimload.history.Values;
import dev.dimload.history.Version;
import dev.dimload.inbox.Inbox;
import dev.dimload.ledger.FactBlocks;
import dev.dimload.ledger.FactMoves;
import dev.dimload.ledger.FeedState;
import dev.dimload.ledger.FeedStates;
import dev.dimload.ledger.Inputs;
import dev.dimload.ledger.Journal;
import dev.dimload.ledger.LoadRecord;
import dev.dimload.ledger.LookupAnswers;
import dev.dimload.ledger.Repairs;
import dev.dimload.ledger.Status;
import dev.dimload.load.RepeatedKeys.KeyHashes;
import dev.dimload.load.TrackedTable;
import dev.dimload.problem.Refusal;
import dev.dimload.source.LazyIterator;
import dev.dimload.value.MessageText;
import dev.dimload.warehouse.Catalog;
import dev.dimload.warehouse.Session;
import dev.dimload.warehouse.Table;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.commons.io.file.PathUtils;
import org.apache.commons.io.function.Uncheck;

/** Deletes the inputs, reports and undo records that are older than the feed's {@code keep}. Failed files stay. */
public final class Prune {
    private final KeptInputs kept;
    private final Session session;
    private final RowFeed feed;

    public Prune(KeptInputs kept) {
        this.kept = kept;
        this.session = kept.session();
        this.feed = kept.feed();
    }
    /** Tells what was deleted, if anything. The session must hold the feed's lock. */
    public Optional<String> run() {
        TrackedTable.follow(session, feed);
        Inputs inputs = new Inputs(session);
        Keep keep = feed.settings().keep();
        List<LoadRecord> undone =
                keep.undo() == null ? List.of() : inputs.due(feed.name(), Inputs.Kept.UNDO, keep.undo());
        List<LoadRecord> old =
                keep.files() == null ? List.of() : inputs.due(feed.name(), Inputs.Kept.FILE, keep.files());
        if (!old.isEmpty()) {
            requireFilesInPlace();
        }
        List<Path> files = old.stream().flatMap(this::filesOf).toList();

        session.tuneForBatches();
        int loads = pruneUndoRecords(undone);
        inputs.markPruned(undone, Inputs.Kept.UNDO);
        inputs.markPruned(old, Inputs.Kept.FILE);
        new LookupAnswers(session).forget(old.stream().map(LoadRecord::id).toList());
        String summary = "deleted " + MessageText.count(files.size(), "file") + ", and the undo records of "
                + MessageText.count(loads, "load");
        boolean any = loads > 0 || !files.isEmpty();
        if (any) {
            new Repairs(session).insert(feed.name(), Repairs.Action.PRUNE, summary);
        }
        // Before the commit, so that a crash leaves no file that the ledger takes for pruned, and would never delete.
        files.forEach(file -> Uncheck.run(() -> PathUtils.delete(file)));
        session.commit();
        return any ? Optional.of(summary) : Optional.empty();
    }

    /** Files that are elsewhere would count as pruned, and never be deleted. */
    private void requireFilesInPlace() {
        kept.formerInboxes().stream().findFirst().ifPresent(folder -> {
            throw new Refusal(
                    "%s has files from before the feed was renamed; move them to %s, and prune again",
                    folder, kept.inbox().folder());
        });
    }

    private Stream<Path> filesOf(LoadRecord load) {
        Inbox inbox = kept.inbox();
        Stream<Path> input =
                Stream.of(inbox.archived(load)).filter(file -> load.status() != Status.FAILED && Files.exists(file));
        return Stream.concat(input, inbox.reportsOf(load.id()).stream());
    }

    /** Tells of how many loads in force. */
    private int pruneUndoRecords(List<LoadRecord> due) {
        long last = due.isEmpty() ? 0 : due.get(due.size() - 1).id();
        Set<Long> ids = due.stream().map(LoadRecord::id).collect(toSet());
        List<FeedState> states = due.isEmpty() ? List.of() : new FeedStates(session, feed.name()).all();
        List<Long> loads =
                states.stream().map(FeedState::load).filter(ids::contains).toList();
        if (loads.isEmpty()) {
            return 0;
        }
        if (feed instanceof FactFeed facts) {
            Table table = Catalog.find(session, feed.table()).orElseThrow(() -> missing());
            new FactBlocks(session, table).prune(loads, table.require(facts.identity()));

            return loads.size();
        }
        DimensionTable dimension =
                TrackedDimension.follow(session, (DimensionFeed) feed).table().orElseThrow(() -> missing());
        Journal journal =
                new DimensionJournal(session, DimensionBinder.withFormerColumns(session, dimension)).journal();
        Map<Long, Long> epochs = states.stream().collect(toMap(FeedState::load, FeedState::epoch));
        VersionStore store = new VersionStore(session, dimension, note -> {});
        KeyHashes done = new KeyHashes();
        for (long load : loads) {
            LazyIterator.batches(journal.ofLoad(load), MemberBatches.MEMBERS_A_BATCH)
                    .forEachRemaining(lines -> {
                        List<Values> keys = lines.stream()
                                .filter(line -> done.add(line.member()))
                                .map(Journal.Line::key)
                                .toList();
                        Iterator<List<Version>> rows = store.of(keys).iterator();
                        journal.replace(journal.recallSince(keys, 0).stream()
                                .flatMap(member -> pruned(member, rows.next(), last, epochs))
                                .toList());
                    });
        }
        new FactMoves(session).prune(loads);
        return loads.size();
    }

    /** Those of a member's lines that pruning changes. */
    private static Stream<Journal.Line> pruned(
            List<Journal.Line> lines, List<Version> rows, long last, Map<Long, Long> epochs) {
        Iterator<JournalEntry> pruned = JournalEntry.pruned(
                        lines.stream().map(Journal.Line::entry).toList(),
                        rows,
                        last,
                        load -> requireNonNull(epochs.get(load)))
                .iterator();
        return lines.stream().map(line -> line.with(pruned.next())).toList().stream()
                .filter(line -> !lines.contains(line));
    }

    private Refusal missing() {
        return new Refusal("%s is not there, so its undo records are kept for a replay", feed.table());
    }
}
