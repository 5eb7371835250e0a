package dev.dimload.action;

import dev.dimload.fact.StarSchema;
import dev.dimload.feed.RowFeed;
import dev.dimload.feed.file.Feeds;
import dev.dimload.ledger.FeedStates;
import dev.dimload.ledger.Ledger;
import dev.dimload.ledger.LoadRecord;
import dev.dimload.problem.Refusal;
import dev.dimload.service.Loader;
import dev.dimload.warehouse.Session;
import java.util.Optional;

/** Takes back a feed's latest load, in one transaction. */
public final class Undo {
    private Undo() {}

    /** The load, and what became of its rows. */
    public record Undone(LoadRecord load, UndoResult rows) {}

    public static Undone latest(Loader loader, String name) {
        RowFeed feed = loader.feed(name);
        return loader.holding(name, session -> {
            UndoResult rows = takeBack(session, feed, loader.feeds(), false);
            LoadRecord load = new Ledger(session).find(rows.load()).orElseThrow();
            session.commit();
            return new Undone(load, rows);
        });
    }

    /** For a file that is to be loaded again in its old place. Refused unless this load is the latest. */
    public static void load(Session session, RowFeed feed, Feeds feeds, long id) {
        if (new FeedStates(session, feed.name())
                .latest()
                .filter(state -> state.load() == id)
                .isEmpty()) {
            throw new Refusal("later loads build on it");
        }
        takeBack(session, feed, feeds, true);
        session.commit();
    }

    private static UndoResult takeBack(Session session, RowFeed feed, Feeds feeds, boolean keepsPlace) {
        session.tuneForBatches();
        Optional<UndoResult> undone = new StarSchema(session, feeds).undoLatest(feed);
        UndoResult rows = undone.orElseThrow(() -> new Refusal(feed.name() + " has no load to undo"));
        new FeedStates(session, feed.name()).forget(rows.load());
        new Ledger(session).markUndone(rows.load(), keepsPlace);
        return rows;
    }
}
