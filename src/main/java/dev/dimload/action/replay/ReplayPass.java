package dev.dimload.action.replay;

import dev.dimload.action.erase.InputKeeper;
import dev.dimload.action.keep.KeptInputs;
import dev.dimload.dimension.load.PartlessMembers;
import dev.dimload.fact.StarSchema;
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
import dev.dimload.load.FileDating;
import dev.dimload.load.Reloader;
import dev.dimload.load.TableLoad;
import dev.dimload.load.TrackedTable;
import dev.dimload.problem.Refusal;
import dev.dimload.value.MessageText;
import dev.dimload.warehouse.Catalog;
import dev.dimload.warehouse.Session;
import dev.dimload.warehouse.TableDdl;
import java.util.List;
import java.util.function.Consumer;

/**
 * Does a feed's last loads again in a scratch table, under their old ids, and merges that into the real one. It is one
 * transaction.
 */
final class ReplayPass {
    static final long ALL_LOADS = 0;

    private final Session session;
    private final Feeds feeds;
    private final KeptInputs inputs;
    private final RowFeed feed;
    private final Reloader reloader;
    private final Replay.Options options;
    private final long firstLoad;
    private final Consumer<String> progress;
    private final Differences differences = new Differences();

    ReplayPass(Replay replay, Replay.Options options, long firstLoad, Consumer<String> progress) {
        this.session = replay.session();
        this.feeds = replay.feeds();
        this.inputs = replay.inputs();
        this.feed = inputs.feed();
        this.reloader = replay.reloader();
        this.options = options;
        this.firstLoad = firstLoad;
        this.progress = progress;
    }

    Differences run() {
        List<KeptInputs.Found> files = findInputs();
        session.tuneForBatches();
        Rebuild rebuild = lockTable();
        // Planned again, since the rollback also took back the renames that were followed.
        ReplayPlan plan = ReplayPlan.of(session, feed, options, firstLoad);
        if (feed instanceof FactFeed && !rebuild.hasLostItsRows()) {
            plan.checkFactsCanBeRewound(session);
        }
        rebuild.rewind(plan.rewound(), plan.rewindsAll());
        DriftCheck drift = new DriftCheck(inputs, plan, options, differences);
        new FeedStates(session, feed.name()).forgetForReplay(Rebuild.firstOf(plan.rewound()));

        reloadAll(files, plan, rebuild, drift);

        progress.accept("comparing the result with " + feed.table());
        if (feed instanceof DimensionFeed dimension) {
            mergeWatchingErased(rebuild, dimension);
        } else {
            rebuild.merge();
        }
        drift.finish();
        if (options.without() == null) {
            noteOtherTimes(plan);
            noteOtherTypes();
        }
        FormerValues former = new FormerValues(session, feed.name());
        former.forgetUnneeded();
        if (options.without() != null) {
            former.noteForUndo(feed.table(), options.without()).ifPresent(differences::note);
        }
        finish(files);
        return differences;
    }

    /** The transaction is opened only to follow renames, since hashing the inputs takes too long to do inside it. */
    private List<KeptInputs.Found> findInputs() {
        TrackedTable.follow(session, feed);
        List<Inputs.Input> needed = ReplayPlan.of(session, feed, options, firstLoad).steps().stream()
                .map(ReplayPlan.Step::input)
                .toList();
        session.rollback();
        return inputs.find(needed, options.folder());
    }

    private Rebuild lockTable() {
        if (!options.force()) {
            new StarSchema(session, feeds).checkNoneLookedUpIsLost(feed);
        }
        Rebuild rebuild = feed instanceof DimensionFeed dimension
                ? new DimensionRebuild(session, feeds, dimension, options, differences)
                : new FactRebuild(session, feeds, (FactFeed) feed, options, differences);
        if (rebuild.hasLostItsRows() && (firstLoad != ALL_LOADS || options.without() != null)) {
            throw new Refusal(
                    "%s was dropped or emptied; bring it back first, with dimload replay %s",
                    feed.table(), feed.name());
        }
        return rebuild;
    }

    private void reloadAll(List<KeptInputs.Found> files, ReplayPlan plan, Rebuild rebuild, DriftCheck drift) {
        for (int i = 0; i < files.size(); i++) {
            Inputs.Input input = files.get(i).input();
            progress.accept("file %d of %d: %s"
                    .formatted(
                            i + 1, files.size(), MessageText.line(input.load().name())));
            Reloader.Options again =
                    new Reloader.Options(plan.steps().get(i).laterColumns(), isForced(input), options.redate());
            Reloader.Reloaded result = reload(files.get(i), again, rebuild);
            drift.compare(files.get(i), result);
            differences.read(input.load(), result);
        }
    }

    private void noteOtherTimes(ReplayPlan plan) {
        List<String> datedOtherwise = plan.steps().stream()
                .map(step -> step.input().load())
                .flatMap(load -> FileDating.otherTime(new Ledger(session), feed, load).stream()
                        .map(time -> load.title() + " at " + MessageText.time(time, feed.zone())))
                .toList();
        if (!datedOtherwise.isEmpty()) {
            differences.note(
                    "the feed file would now date %s otherwise, such as %s; they kept their old times, which --redate changes"
                            .formatted(MessageText.count(datedOtherwise.size(), "file"), datedOtherwise.get(0)));
        }
    }

    /** A new type may spell the stored values otherwise, which looks like an edit of them. */
    private void noteOtherTypes() {
        List<String> advice =
                TableDdl.retypeAdvice(Catalog.find(session, feed.table()).orElseThrow(), feed.columns());
        if (!advice.isEmpty()) {
            advice.forEach(differences::note);
            differences.note("after that, replay --force reads the old files again by the new type");
        }
    }

    /**
     * Without an undone snapshot, the next one retires that one's members too, which must not trip its brake. The brake
     * stays for a file that may only have become a snapshot since.
     */
    private boolean isForced(Inputs.Input input) {
        boolean isAsBefore =
                !input.hadOtherRulesThan(feed) || input.load().counts().of(Outcome.RETIRED) > 0;
        return options.force() || (options.without() != null && isAsBefore);
    }

    /** The kept files no longer say which part an erased member was in, so the snapshot that retired it would not again. */
    private void mergeWatchingErased(Rebuild rebuild, DimensionFeed dimension) {
        PartlessMembers before = PartlessMembers.of(session, dimension);
        rebuild.merge();
        PartlessMembers after = PartlessMembers.of(session, dimension);
        List<String> revived = after.without(before).keys();
        if (!revived.isEmpty() && !options.force() && options.without() == null) {
            throw new Refusal(
                    "it would make erased members current, since the kept files no longer have their %s for snapshot_within: %s. To accept that, give --force, and then send a delete marker for each that is gone",
                    String.join(" or ", dimension.snapshotWithin()), MessageText.list(revived));
        }
        after.warning().ifPresent(differences::note);
    }

    private Reloader.Reloaded reload(KeptInputs.Found file, Reloader.Options again, Rebuild rebuild) {
        LoadRecord old = file.input().load();
        RowFeed asLoaded = feed.withOptional(again.laterColumns());
        TableLoad.LockedTable table =
                rebuild.scratch(asLoaded, old.id(), new FeedStates(session, feed.name()).latest());
        Reloader.Reloaded result = reloader.load(asLoaded, file.input(), file.path(), table, again);
        if (!file.content().isStillIn(file.path())) {
            throw new Refusal(file.path() + " changed while it was read");
        }
        boolean retiresMore = result.counts().of(Outcome.RETIRED) > old.counts().of(Outcome.RETIRED);
        // A load that took force this time always will.
        boolean forced = file.input().forced() || (again.force() && retiresMore);
        new Inputs(session).save(old.id(), feed, forced, result.rejected(), result.transformed());
        return result;
    }

    private void finish(List<KeptInputs.Found> files) {
        if (options.dryRun()) {
            session.update("set constraints all immediate");
            session.rollback();
            return;
        }
        Repairs repairs = new Repairs(session);
        if (options.without() == null) {
            repairs.insert(feed.name(), Repairs.Action.REPLAY, differences.summary());
        } else {
            new Ledger(session).markUndone(options.without(), false);
            repairs.insert(
                    feed.name(),
                    Repairs.Action.UNDO,
                    "load " + options.without() + " was taken back; " + differences.summary());
        }
        session.commit();
        inputs.holdCopies(files);
        new InputKeeper(inputs).tryToArchiveCopies();
    }
}
