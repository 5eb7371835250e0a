package dev.dimload.service;

import dev.dimload.action.replay.Undo;
import dev.dimload.feed.file.Feeds;
import dev.dimload.inbox.Archive;
import dev.dimload.inbox.GrowthWatch;
import dev.dimload.inbox.Inbox;
import dev.dimload.inbox.Inboxes;
import dev.dimload.ledger.Counts;
import dev.dimload.ledger.Ledger;
import dev.dimload.ledger.LoadRecord;
import dev.dimload.ledger.Receipt;
import dev.dimload.ledger.Status;
import dev.dimload.load.LoadResult;
import dev.dimload.load.RunningLoads;
import dev.dimload.problem.Refusal;
import dev.dimload.route.step.AfterCommit;
import dev.dimload.value.MessageText;
import dev.dimload.warehouse.Session;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Deals with a file whose writer went on after it was taken: what was loaded of it may end in a cut value. */
final class GrownFileRecovery {
    private static final Logger LOG = LoggerFactory.getLogger(GrownFileRecovery.class);

    private final Supplier<Feeds> feeds;
    private final RunningLoads running;
    private final String feed;
    private final Inbox inbox;
    private final GrowthWatch watch;
    private final AfterCommit afterCommit;

    GrownFileRecovery(
            String feed, Supplier<Feeds> feeds, Inboxes inboxes, RunningLoads running, AfterCommit afterCommit) {
        this.feed = feed;
        this.feeds = feeds;
        this.inbox = inboxes.of(feed);
        this.running = running;
        this.afterCommit = afterCommit;
        this.watch = inboxes.watchForGrowth(feed);
    }

    synchronized void check() {
        for (LoadRecord seen : watch.grown()) {
            running.holding(feed, session -> {
                // Another instance may have seen to it meanwhile.
                new Ledger(session).find(seen.id()).filter(watch::hasGrown).ifPresent(load -> mend(session, load));
            });
        }
    }

    /** The file goes back to the inbox under its archived name, where it settles again and keeps its place. */
    private void mend(Session session, LoadRecord load) {
        try {
            if (load.status() == Status.LOADED) {
                Undo.toLoadAgain(session, feeds.get(), feed, load.id());
            }
            String name = MessageText.value(load.name());
            LOG.warn("{}: {} grew after load {} took it, so it is loaded again whole", feed, name, load.id());
            Archive.reopen(inbox, inbox.archived(load));
        } catch (Refusal refusal) {
            session.rollback();
            fail(session, load, refusal);
        }
    }

    private void fail(Session session, LoadRecord partial, Refusal refusal) {
        Ledger ledger = new Ledger(session);
        Ledger.Ticket ticket = ledger.open(feed, false);
        Receipt first = partial.receipt();
        String error = MessageText.line(
                ("%s: the file grew after load %d had taken its first %d bytes, so the table may hold a cut value from its last row. "
                                + "That load could not be taken back: %s. Undo the feed back through load %d, then drop this file and the later ones again")
                        .formatted(first.name(), partial.id(), first.size(), refusal.getMessage(), partial.id()));
        // With no hash it is not watched any further.
        Receipt receipt = new Receipt(
                feed, first.name(), UUID.randomUUID(), first.size(), null, null, null, first.arrivedAt(), null);
        LoadRecord failed =
                LoadRecord.of(ticket, receipt, Status.FAILED, error, null, null, Counts.NONE, List.of(), Duration.ZERO);
        ledger.insert(failed);
        session.commit();
        Archive.store(inbox, inbox.archived(partial), failed);
        afterCommit.announce(new LoadResult(failed, List.of()));
    }
}
