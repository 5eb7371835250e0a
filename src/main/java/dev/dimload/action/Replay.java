package dev.dimload.action;

import dev.dimload.feed.DimensionFeed;
import dev.dimload.feed.FactFeed;
import dev.dimload.feed.RowFeed;
import dev.dimload.feed.file.Feeds;
import dev.dimload.history.Outcome;
import dev.dimload.ledger.FeedState;
import dev.dimload.ledger.FeedStates;
import dev.dimload.ledger.Inputs;
import dev.dimload.ledger.Ledger;
import dev.dimload.ledger.LoadRecord;
import dev.dimload.ledger.Repairs;
import dev.dimload.load.Reloader;
import dev.dimload.load.TableLoad;
import dev.dimload.load.TrackedTable;
import dev.dimload.problem.Refusal;
import dev.dimload.value.MessageText;
import dev.dimload.warehouse.Session;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Makes a table what its feed makes of the inputs that were kept, in one transaction. The loads are done again in a
 * scratch table, under their old ids, and that is then merged into the real one.
 */
public record Replay(Session session, Feeds feeds, KeptInputs inputs, Reloader reloader) {
    /**
     * How to replay.
     *
     * @param without a load to take back, so that only those after it are done again; null for all loads
     * @param force whether hand edits may be overwritten
     * @param folder where to look for inputs that the archive lacks
     */
    public record Options(
            @Nullable Long without,
            boolean dryRun,
            boolean force,
            @Nullable Path folder) {}

    /** The session must hold the feed's lock. */
    public Differences run(Options options, Consumer<String> progress) {
        inputs.archiveCopies();
        try {
            return replay(options, progress);
        } catch (Refusal refusal) {
            throw new Refusal(
                    refusal.getMessage().replaceFirst("\\.? Nothing was undone$", "") + ". Nothing was changed",
                    refusal);
        }
    }

    private Differences replay(Options options, Consumer<String> progress) {
        RowFeed feed = inputs.feed();
        Differences differences = new Differences();
        // Opened only to follow renames, since hashing the inputs takes too long to do inside the transaction.
        TrackedTable.follow(session, feed);
        FeedStates states = new FeedStates(session, feed.name());
        List<FeedState> inForce = states.all();
        List<FeedState> affected = affected(inForce, options.without());
        List<FeedState> again = affected.subList(options.without() == null ? 0 : 1, affected.size());
        List<Inputs.Input> known = affected.stream()
                .map(state -> new Inputs(session)
                        .of(new Ledger(session).find(state.load()).orElseThrow()))
                .toList();
        if (feed instanceof FactFeed || options.without() != null) {
            known.forEach(Undo::checkUndoRecords);
        }
        session.rollback();
        List<KeptInputs.Found> files =
                inputs.find(known.subList(known.size() - again.size(), known.size()), options.folder());

        session.tuneForBatches();
        Rebuild rebuild = feed instanceof DimensionFeed dimension
                ? new DimensionRebuild(session, feeds, dimension, options.force(), differences)
                : new FactRebuild(session, feeds, (FactFeed) feed, options.force(), differences);
        if (rebuild.hasLostItsRows() && options.without() != null) {
            throw new Refusal(
                    "%s was dropped or emptied; bring it back first, with dimload replay %s",
                    feed.table(), feed.name());
        }
        affected = affected(states.all(), options.without());
        rebuild.rewind(affected, affected.size() == inForce.size());
        states.forgetForReplay(affected.get(0).load());
        FeedState.Shape newest = affected.get(affected.size() - 1).shape();
        for (int i = 0; i < files.size(); i++) {
            KeptInputs.Found file = files.get(i);
            progress.accept("file %d of %d: %s"
                    .formatted(
                            i + 1,
                            files.size(),
                            MessageText.line(file.input().load().name())));
            FeedState.Shape own =
                    affected.get(affected.size() - files.size() + i).shape();
            reload(file, laterColumns(own, newest), rebuild, differences);
        }
        progress.accept("comparing the result with " + feed.table());
        rebuild.merge();
        finish(options, files, differences);
        return differences;
    }

    private void reload(KeptInputs.Found file, List<String> laterColumns, Rebuild rebuild, Differences differences) {
        LoadRecord old = file.input().load();
        RowFeed feed = inputs.feed().withOptional(laterColumns);
        TableLoad.LockedTable table = rebuild.scratch(feed, old.id(), new FeedStates(session, feed.name()).latest());
        Reloader.Reloaded result = reloader.load(feed, file.input(), file.path(), table, laterColumns);
        if (!file.content().isStillIn(file.path())) {
            throw new Refusal(file.path() + " changed while it was read");
        }
        differences.read(result.counts().read());
        long rejected = result.counts().of(Outcome.REJECTED);
        if (rejected > old.counts().of(Outcome.REJECTED)) {
            differences.note("%s (load %d) now has %s, the first at %s"
                    .formatted(
                            MessageText.line(old.name()),
                            old.id(),
                            MessageText.count(rejected, "bad row"),
                            MessageText.line(result.firstRejects().get(0))));
        }
    }

    private void finish(Options options, List<KeptInputs.Found> files, Differences differences) {
        if (options.dryRun()) {
            session.update("set constraints all immediate");
            session.rollback();
            return;
        }
        Repairs repairs = new Repairs(session);
        String feed = inputs.feed().name();
        if (options.without() == null) {
            repairs.insert(feed, Repairs.Action.REPLAY, differences.summary());
        } else {
            new Ledger(session).markUndone(options.without(), false);
            repairs.insert(
                    feed,
                    Repairs.Action.UNDO,
                    "load " + options.without() + " was taken back; " + differences.summary());
        }
        session.commit();
        inputs.adopt(files);
    }

    /** The loads from the one that is taken back on, or all. */
    private List<FeedState> affected(List<FeedState> inForce, @Nullable Long without) {
        List<FeedState> affected = inForce.stream()
                .filter(state -> without == null || state.load() >= without)
                .toList();
        if (without != null && (affected.isEmpty() || affected.get(0).load() != without)) {
            throw new Refusal(
                    "%s has no load %d in force; dimload status %1$s lists its loads",
                    inputs.feed().name(), without);
        }
        if (affected.isEmpty()) {
            throw new Refusal(inputs.feed().name() + " has no load to replay");
        }
        return affected;
    }

    /** A column that was added to the feed between two loads is not expected of the earlier file. */
    private static List<String> laterColumns(FeedState.Shape own, FeedState.Shape newest) {
        return newest.columns().stream()
                .filter(name -> !own.columns().contains(name) || own.pending().contains(name))
                .toList();
    }
}
