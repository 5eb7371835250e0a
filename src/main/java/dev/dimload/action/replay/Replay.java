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
            @Nullable Path folder) {
        /** A dry run that takes no load back, and finds its inputs in the same places. */
        Options asTrial() {
            return new Options(null, null, true, false, false, folder);
        }
    }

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
        RowFeed feed = inputs.feed();
        TrackedTable.follow(session, feed);
        List<ReplayPlan.Step> later =
                ReplayPlan.of(session, feed, options, load).steps();

        boolean hasOtherRules = later.stream().anyMatch(step -> step.input().hadOtherRulesThan(feed));
        Differences differences;
        try {
            if (!hasOtherRules) {
                differences = replay(options, load, progress);
            } else if (!options.force()) {
                differences = undoUnderOtherRules(load, options, progress);
            } else {
                differences = replay(options, load, progress);
                differences.note("only the later loads follow today's rules; replay applies them to all");
            }
        } catch (MemberGone gone) {
            session.rollback();
            differences = replayAllBecause(gone.getMessage(), options, progress);
        }
        if (!later.isEmpty() && asksForChangesOnly()) {
            differences.note("the query goes on from its latest load, so it will not fetch that load's rows again");
        }
        return differences;
    }

    /** The later loads alone would leave the history under old rules before the load, and under new ones after it. */
    private Differences undoUnderOtherRules(long load, Options options, Consumer<String> progress) {
        Differences differences;
        try {
            differences = replay(options, ReplayPass.ALL_LOADS, progress);
            differences.note("the feed's rules have changed since the later loads, so all loads were done again");
        } catch (Refusal refusal) {
            session.rollback();
            differences = replay(options, load, progress);
            differences.note("only the later loads follow today's rules, since a replay of all is refused: "
                    + refusal.getMessage());
        }
        return differences;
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

    /** An undo's own differences would hide any others, so loads that cannot be checked are first done again as they are. */
    private Differences replay(Options options, long first, Consumer<String> progress) {
        Long without = options.without();
        if (without != null && !options.force() && isInDoubt(options, first)) {
            long firstKept = first == without ? first + 1 : first;
            new ReplayPass(this, options.asTrial(), firstKept, step -> progress.accept("checking, " + step)).run();
        }
        return new ReplayPass(this, options, first, progress).run();
    }

    private boolean isInDoubt(Options options, long first) {
        RowFeed feed = inputs.feed();
        TrackedTable.follow(session, feed);
        return OtherTables.of(session, feed)
                .doubtAbout(ReplayPlan.of(session, feed, options, first), options)
                .isPresent();
    }

    private boolean asksForChangesOnly() {
        Source.Query query = inputs.feed().source().query();
        return query != null && SqlText.of(query.sql()).sinceCount() > 0;
    }
}
