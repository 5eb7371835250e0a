package dev.dimload.action.replay;

import dev.dimload.action.erase.InputKeeper;
import dev.dimload.action.keep.KeptInputs;
import dev.dimload.dimension.load.PartlessMembers;
import dev.dimload.feed.DimensionFeed;
import dev.dimload.feed.FactFeed;
import dev.dimload.feed.RowFeed;
import dev.dimload.feed.file.Feeds;
import dev.dimload.history.Outcome;
import dev.dimload.ledger.FeedStates;
import dev.dimload.ledger.FormerValues;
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
     * @param from the first load to bring back of those that were lost when the feed started afresh; null for none
     * @param force whether hand edits may be overwritten
     * @param folder where to look for inputs that the archive lacks
     */
    public record Options(
            @Nullable Long without,
            @Nullable Long from,
            boolean dryRun,
            boolean force,
            @Nullable Path folder) {}

    /** The session must hold the feed's lock. */
    public Differences run(Options options, Consumer<String> progress) {
        new InputKeeper(inputs).archiveCopies();
        try {
            return replayAsFewAsNeeded(options, progress);
        } catch (Refusal refusal) {
            throw new Refusal(refusal.getMessage() + ". Nothing was changed", refusal);
        }
    }

    private Differences replayAsFewAsNeeded(Options options, Consumer<String> progress) {
        try {
            return replay(options, false, progress);
        } catch (MemberGone gone) {
            session.rollback();
            return replayAllBecause(gone.getMessage() + ", so all loads must be done again", options, progress);
        }
    }

    private Differences replayAllBecause(String reason, Options options, Consumer<String> progress) {
        try {
            Differences differences = replay(options, true, progress);
            differences.note(reason);
            return differences;
        } catch (Refusal refusal) {
            throw new Refusal(reason + ", but " + refusal.getMessage(), refusal);
        }
    }

    private Differences replay(Options options, boolean fromTheStart, Consumer<String> progress) {
        RowFeed feed = inputs.feed();
        Differences differences = new Differences();
        // Opened only to follow renames, since hashing the inputs takes too long to do inside the transaction.
        TrackedTable.follow(session, feed);
        List<Inputs.Input> needed = ReplayPlan.of(session, feed, options, fromTheStart).steps().stream()
                .map(ReplayPlan.Step::input)
                .toList();
        session.rollback();
        List<KeptInputs.Found> files = inputs.find(needed, options.folder());

        session.tuneForBatches();
        Rebuild rebuild = feed instanceof DimensionFeed dimension
                ? new DimensionRebuild(session, feeds, dimension, options, differences)
                : new FactRebuild(session, feeds, (FactFeed) feed, options, differences);
        if (rebuild.hasLostItsRows() && options.without() != null) {
            throw new Refusal(
                    "%s was dropped or emptied; bring it back first, with dimload replay %s",
                    feed.table(), feed.name());
        }
        // Planned again, since the rollback also took back the renames that were followed.
        ReplayPlan plan = ReplayPlan.of(session, feed, options, fromTheStart);
        rebuild.rewind(plan.rewound(), plan.rewindsAll());
        new FeedStates(session, feed.name()).forgetForReplay(Rebuild.firstOf(plan.rewound()));
        for (int i = 0; i < files.size(); i++) {
            String name = MessageText.line(needed.get(i).load().name());
            progress.accept("file %d of %d: %s".formatted(i + 1, files.size(), name));
            reload(files.get(i), plan.steps().get(i).laterColumns(), rebuild, differences);
        }
        progress.accept("comparing the result with " + feed.table());
        if (feed instanceof DimensionFeed dimension) {
            mergeWatchingErased(rebuild, dimension, options, differences);
        } else {
            rebuild.merge();
        }
        FormerValues former = new FormerValues(session, feed.name());
        former.forgetUnneeded();
        if (options.without() != null) {
            former.noteForUndo(feed.table(), options.without()).ifPresent(differences::note);
        }
        finish(options, files, differences);
        return differences;
    }

    /** The kept files no longer say which part an erased member was in, so the snapshot that retired it would not again. */
    private void mergeWatchingErased(Rebuild rebuild, DimensionFeed feed, Options options, Differences differences) {
        PartlessMembers before = PartlessMembers.of(session, feed);
        rebuild.merge();
        PartlessMembers after = PartlessMembers.of(session, feed);
        List<String> revived = after.without(before).keys();
        if (!revived.isEmpty() && !options.force() && options.without() == null) {
            throw new Refusal(
                    "it would make erased members current, since the kept files no longer have their %s for snapshot_within: %s. To accept that, give --force, and then send a delete marker for each that is gone",
                    String.join(" or ", feed.snapshotWithin()), MessageText.list(revived));
        }
        after.warning().ifPresent(differences::note);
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
        inputs.holdCopies(files);
        new InputKeeper(inputs).tryToArchiveCopies();
    }
}
