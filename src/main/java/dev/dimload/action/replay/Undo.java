package dev.dimload.action.replay;

import dev.dimload.dimension.keys.TrackedDimension;
import dev.dimload.fact.StarSchema;
import dev.dimload.fact.TrackedFacts;
import dev.dimload.feed.DimensionFeed;
import dev.dimload.feed.FactFeed;
import dev.dimload.feed.RowFeed;
import dev.dimload.feed.file.Feeds;
import dev.dimload.ledger.FeedState;
import dev.dimload.ledger.FeedStates;
import dev.dimload.ledger.FormerValues;
import dev.dimload.ledger.Inputs;
import dev.dimload.ledger.Ledger;
import dev.dimload.ledger.LoadRecord;
import dev.dimload.ledger.LookupAnswers;
import dev.dimload.load.TrackedTable;
import dev.dimload.problem.Refusal;
import dev.dimload.value.MessageText;
import dev.dimload.warehouse.Session;
import dev.dimload.warehouse.server.Database;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Takes back a feed's latest load, in one transaction. */
public final class Undo {
    private Undo() {}

    /** The load, what became of its rows, and what else its user should know. */
    public record Undone(LoadRecord load, UndoResult rows, List<String> notes) {}

    /** With {@code expected}, it is refused if another load has come since that one. A {@code rehearsal} changes nothing. */
    public static Undone latest(
            Database database, Feeds feeds, String feed, @Nullable Long expected, boolean rehearsal) {
        RowFeed definition = feeds.rowFeed(feed);
        try (Session session = new Session(database)) {
            session.lockFeed(feed);
            UndoResult rows =
                    takeBack(session, feeds, definition, expected, false).orElseThrow(() -> noLoad(feed));
            LoadRecord load = new Ledger(session).find(rows.load()).orElseThrow();
            List<String> notes = new FormerValues(session, feed)
                    .noteForUndo(definition.table(), load.id()).stream().toList();
            if (!rehearsal) {
                session.commit();
            }
            return new Undone(load, rows, notes);
        }
    }

    /** For a file that is to be loaded again in its old place. Refused unless this load is the latest. */
    public static void toLoadAgain(Session session, Feeds feeds, String feed, long load) {
        Optional<Long> latest = new FeedStates(session, feed).latest().map(FeedState::load);
        if (!latest.equals(Optional.of(load))) {
            throw new Refusal("later loads build on it");
        }
        if (takeBack(session, feeds, feeds.rowFeed(feed), load, true).isEmpty()) {
            throw new Refusal("its rows are gone");
        }
        session.commit();
    }

    /** The load that plain undo would take back, once any that is running has ended. */
    public static Optional<Long> latestLoad(Database database, RowFeed feed) {
        try (Session session = new Session(database)) {
            session.lockFeed(feed.name());
            TrackedTable.follow(session, feed);
            Optional<Long> latest =
                    new FeedStates(session, feed.name()).latest().map(FeedState::load);
            session.rollback();
            return latest;
        }
    }

    public static Refusal noLoad(String feed) {
        return new Refusal(feed + " has no load to undo");
    }

    static void checkUndoRecords(Inputs.Input input) {
        if (input.undoPruned()) {
            throw new Refusal(
                    "the undo records of load %d (%s) were pruned, as keep.undo in the feed file says",
                    input.load().id(), MessageText.line(input.load().name()));
        }
    }

    private static Optional<UndoResult> takeBack(
            Session session, Feeds feeds, RowFeed feed, @Nullable Long expected, boolean keepsPlace) {
        FeedStates states = new FeedStates(session, feed.name());
        try {
            session.tuneForBatches();
            // Only once the table is locked and followed are the loads of a renamed feed under its new name.
            Supplier<Optional<UndoResult>> restoreRows = lock(session, feeds, feed);
            states.latest().ifPresent(state -> checkUndoable(session, state.load(), expected));
            Optional<UndoResult> undone = restoreRows.get();
            undone.ifPresent(rows -> {
                states.forgetSince(rows.load());
                new LookupAnswers(session).forget(List.of(rows.load()));
                new Ledger(session).markUndone(rows.load(), keepsPlace);
            });
            return undone;
        } catch (MemberGone gone) {
            throw gone;
        } catch (Refusal refusal) {
            throw new Refusal(refusal.getMessage() + "; nothing was undone", refusal);
        }
    }

    private static void checkUndoable(Session session, long latest, @Nullable Long expected) {
        if (expected != null && expected != latest) {
            throw new Refusal("load %d has come after load %d meanwhile, so run the command again", latest, expected);
        }
        checkUndoRecords(new Inputs(session).of(latest));
    }

    /** Locks the feed's tables, and gives the step that restores its rows. */
    private static Supplier<Optional<UndoResult>> lock(Session session, Feeds feeds, RowFeed feed) {
        StarSchema star = new StarSchema(session, feeds);
        if (feed instanceof DimensionFeed dimension) {
            TrackedDimension tracked = star.lockDimension(dimension);
            star.followFacts(dimension);
            return () -> DimensionUndo.latest(session, feeds, tracked);
        }
        star.lockWithDimensions((FactFeed) feed);
        TrackedFacts tracked = TrackedFacts.follow(session, (FactFeed) feed);
        return () -> FactUndo.latest(session, tracked, feeds);
    }

    /** What undoing a load did, in rows. */
    public record UndoResult(long load, long removed, long restored, long repointed, long placeholders) {
        public String summary() {
            return MessageText.count(removed, "row") + " removed, " + MessageText.number(restored) + " restored"
                    + (repointed == 0 ? "" : ", " + MessageText.count(repointed, "fact") + " re-pointed")
                    + (placeholders == 0
                            ? ""
                            : ", " + MessageText.number(placeholders) + " kept as placeholders for facts");
        }
    }
}
