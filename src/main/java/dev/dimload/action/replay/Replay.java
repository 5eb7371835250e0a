package dev.dimload.action.replay;

import dev.dimload.action.erase.InputKeeper;
import dev.dimload.action.keep.KeptInputs;
import dev.dimload.dimension.load.PartlessMembers;
import dev.dimload.fact.StarSchema;
import dev.dimload.feed.DimensionFeed;
import dev.dimload.feed.FactFeed;
import dev.dimload.feed.RowFeed;
import dev.dimload.feed.Source;
import dev.dimload.feed.SqlText;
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
import java.util.Objects;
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
     * @param redate whether today's feed file dates the files, in place of their old times
     * @param folder where to look for inputs that the archive lacks
     */
    public record Options(
            @Nullable Long without,
            @Nullable Long from,
            boolean dryRun,
            boolean force,
            boolean redate,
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
        Long without = options.without();
        try {
            if (without == null) {
                return replay(options, 0, progress);
            }
            return options.force() || laterLoadsStillGiveTheTable(without, options, progress)
                    ? replay(options, without, progress)
                    : replayAllBecause("today's feed file makes something else of the later loads", options, progress);
        } catch (MemberGone gone) {
            session.rollback();
            return replayAllBecause(gone.getMessage(), options, progress);
        }
    }

    /** If they do not, doing them alone again would leave the history under old rules before the load, and new ones after it. */
    private boolean laterLoadsStillGiveTheTable(long load, Options options, Consumer<String> progress) {
        RowFeed feed = inputs.feed();
        TrackedTable.follow(session, feed);
        boolean isLatest = ReplayPlan.of(session, feed, options, load).steps().isEmpty();
        List<String> joined = ReloadCheck.joinedTables(session, feed);
        Options trial = new Options(null, null, true, false, false, options.folder());
        if (isLatest
                || replay(trial, load + 1, step -> progress.accept("checking, " + step))
                        .isEmpty()) {
            return true;
        }
        if (!joined.isEmpty()) {
            throw new Refusal(
                    "the loads after it would give other rows than they did, since the feed file or %s has changed. See dimload replay %s --dry-run, and replay first, or give --force",
                    String.join(" or ", joined), feed.name());
        }
        return false;
    }

    private Differences replayAllBecause(String cause, Options options, Consumer<String> progress) {
        String reason = cause + ", so all loads must be done again";
        try {
            Differences differences = replay(options, 0, progress);
            differences.note(reason);
            return differences;
        } catch (Refusal refusal) {
            throw new Refusal(reason + ", but " + refusal.getMessage(), refusal);
        }
    }

    /** Rewinds the loads from {@code first} on, which is 0 for all. */
    private Differences replay(Options options, long first, Consumer<String> progress) {
        RowFeed feed = inputs.feed();
        Differences differences = new Differences();
        // Opened only to follow renames, since hashing the inputs takes too long to do inside the transaction.
        TrackedTable.follow(session, feed);
        List<Inputs.Input> needed = ReplayPlan.of(session, feed, options, first).steps().stream()
                .map(ReplayPlan.Step::input)
                .toList();
        session.rollback();
        List<KeptInputs.Found> files = inputs.find(needed, options.folder());

        session.tuneForBatches();
        Rebuild rebuild = open(options, first, differences);
        // Planned again, since the rollback also took back the renames that were followed.
        ReplayPlan plan = ReplayPlan.of(session, feed, options, first);
        if (feed instanceof FactFeed && !rebuild.hasLostItsRows()) {
            plan.checkFactsCanBeRewound(session);
        }
        rebuild.rewind(plan.rewound(), plan.rewindsAll());
        new FeedStates(session, feed.name()).forgetForReplay(Rebuild.firstOf(plan.rewound()));
        ReloadCheck check = new ReloadCheck(session, feed, options, differences);
        // Without an undone snapshot, the next one retires that one's members too, which must not trip its brake.
        boolean force = options.force() || Objects.equals(options.without(), first);
        for (int i = 0; i < files.size(); i++) {
            LoadRecord old = needed.get(i).load();
            progress.accept("file %d of %d: %s".formatted(i + 1, files.size(), MessageText.line(old.name())));
            Reloader.Options again = new Reloader.Options(plan.steps().get(i).laterColumns(), force, options.redate());
            check.check(old, reload(files.get(i), again, rebuild));
        }
        progress.accept("comparing the result with " + feed.table());
        if (feed instanceof DimensionFeed dimension) {
            mergeWatchingErased(rebuild, dimension, options, differences);
        } else {
            rebuild.merge();
        }
        check.finish();
        FormerValues former = new FormerValues(session, feed.name());
        former.forgetUnneeded();
        if (options.without() != null) {
            former.noteForUndo(feed.table(), options.without()).ifPresent(differences::note);
            if (asksForChangesOnly(feed) && !files.isEmpty()) {
                differences.note("the query goes on from its latest load, so it will not fetch that load's rows again");
            }
        }
        finish(options, files, differences);
        return differences;
    }

    private static boolean asksForChangesOnly(RowFeed feed) {
        Source.Query query = feed.source().query();
        return query != null && SqlText.of(query.sql()).sinceCount() > 0;
    }

    /** Locks the table. */
    private Rebuild open(Options options, long first, Differences differences) {
        RowFeed feed = inputs.feed();
        if (!options.force()) {
            new StarSchema(session, feeds).checkNoneLookedUpIsLost(feed);
        }
        Rebuild rebuild = feed instanceof DimensionFeed dimension
                ? new DimensionRebuild(session, feeds, dimension, options, differences)
                : new FactRebuild(session, feeds, (FactFeed) feed, options, differences);
        if (rebuild.hasLostItsRows() && (first > 0 || options.without() != null)) {
            throw new Refusal(
                    "%s was dropped or emptied; bring it back first, with dimload replay %s",
                    feed.table(), feed.name());
        }
        return rebuild;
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

    private Reloader.Reloaded reload(KeptInputs.Found file, Reloader.Options again, Rebuild rebuild) {
        LoadRecord old = file.input().load();
        RowFeed feed = inputs.feed().withOptional(again.laterColumns());
        TableLoad.LockedTable table = rebuild.scratch(feed, old.id(), new FeedStates(session, feed.name()).latest());
        Reloader.Reloaded result = reloader.load(feed, file.input(), file.path(), table, again);
        if (!file.content().isStillIn(file.path())) {
            throw new Refusal(file.path() + " changed while it was read");
        }
        boolean retiresMore = result.counts().of(Outcome.RETIRED) > old.counts().of(Outcome.RETIRED);
        new Inputs(session).markReloaded(old.id(), again.force() && retiresMore);
        return result;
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
            repairs.insert(feed, Repairs.Action.REPLAY, differences.forLedger());
        } else {
            new Ledger(session).markUndone(options.without(), false);
            repairs.insert(
                    feed,
                    Repairs.Action.UNDO,
                    "load " + options.without() + " was taken back; " + differences.forLedger());
        }
        session.commit();
        inputs.holdCopies(files);
        new InputKeeper(inputs).tryToArchiveCopies();
    }
}
