package dev.dimload.action.replay;

import dev.dimload.action.erase.InputKeeper;
import dev.dimload.action.keep.KeptInputs;
import dev.dimload.feed.RowFeed;
import dev.dimload.feed.Source;
import dev.dimload.feed.SqlText;
import dev.dimload.feed.file.Feeds;
import dev.dimload.load.Reloader;
import dev.dimload.load.TrackedTable;
import dev.dimload.problem.Refusal;
import dev.dimload.warehouse.Session;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Makes a table what its feed makes of the inputs that were kept. For an undo, it decides how many loads that takes. */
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
            Long without = options.without();
            return without == null ? replay(options, ReplayPass.ALL_LOADS, progress) : undo(without, options, progress);
        } catch (Refusal refusal) {
            throw new Refusal(refusal.getMessage() + ". Nothing was changed", refusal);
        }
    }

    private Differences undo(long load, Options options, Consumer<String> progress) {
        TrackedTable.follow(session, inputs.feed());
        boolean isLatest =
                ReplayPlan.of(session, inputs.feed(), options, load).steps().isEmpty();
        Differences differences;
        try {
            differences = isLatest || options.force() || laterLoadsStillGiveTheTable(load, options, progress)
                    ? replay(options, load, progress)
                    : replayAllBecause("the later loads would now give other rows than they did", options, progress);
        } catch (MemberGone gone) {
            session.rollback();
            differences = replayAllBecause(gone.getMessage(), options, progress);
        }
        if (!isLatest && asksForChangesOnly()) {
            differences.note("the query goes on from its latest load, so it will not fetch that load's rows again");
        }
        return differences;
    }

    /** If they do not, doing them alone again would leave the history under old rules before the load, and new ones after it. */
    private boolean laterLoadsStillGiveTheTable(long load, Options options, Consumer<String> progress) {
        RowFeed feed = inputs.feed();

        List<String> joined = ReloadCheck.joinedTables(session, feed);
        Options trial = new Options(null, null, true, false, false, options.folder());
        if (replay(trial, load + 1, step -> progress.accept("checking, " + step))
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
            Differences differences = replay(options, ReplayPass.ALL_LOADS, progress);
            differences.note(reason);
            return differences;
        } catch (Refusal refusal) {
            throw new Refusal(reason + ", but " + refusal.getMessage(), refusal);
        }
    }

    private Differences replay(Options options, long first, Consumer<String> progress) {
        return new ReplayPass(this, options, first, progress).run();
    }

    private boolean asksForChangesOnly() {
        Source.Query query = inputs.feed().source().query();
        return query != null && SqlText.of(query.sql()).sinceCount() > 0;
    }
}
