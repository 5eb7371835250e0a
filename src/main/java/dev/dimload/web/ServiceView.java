package dev.dimload.web;

import dev.dimload.action.status.Attention;
import dev.dimload.feed.Feed;
import dev.dimload.feed.file.Feeds;
import dev.dimload.inbox.Inbox;
import dev.dimload.ledger.Ledger;
import dev.dimload.ledger.LoadRecord;
import dev.dimload.problem.Problem;
import dev.dimload.service.Engine;
import dev.dimload.warehouse.Session;
import java.time.Instant;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The pages' read-only view of the running service. */
record ServiceView(Engine engine) {

    /** The work is rolled back. The time limit keeps a page from queueing behind a table lock for as long as a load takes. */
    <T> T read(Function<Session, T> work) {
        return Session.read(engine.database(), session -> {
            session.update("set local statement_timeout = '10s'");
            return work.apply(session);
        });
    }

    boolean isDatabaseUp() {
        try {
            return read(session -> session.exists("select"));
        } catch (Problem down) {
            return false;
        }
    }

    Attention attention() {
        return attention(null);
    }

    /** A database that cannot be read is thrown, as the rest of the page needs it. */
    Attention attentionOf(String feed) {
        Attention attention = attention(feed);
        if (attention.databaseProblem() != null) {
            throw attention.databaseProblem();
        }
        return attention;
    }

    private Attention attention(@Nullable String only) {
        return Attention.of(
                new Attention.Sources(engine.feedFiles(), engine.inboxes(), engine.runState(), Instant.now(), only),
                this::read);
    }

    Feeds feeds() {
        return engine.feeds();
    }

    Feed feed(String name) {
        return feeds().find(name).orElseThrow(() -> ErrorPage.notFound("No feed of this name is in force."));
    }

    LoadRecord load(long id) {
        return read(session -> new Ledger(session).find(id))
                .orElseThrow(() -> ErrorPage.notFound("There is no load " + id + "."));
    }

    Inbox inbox(String feed) {
        return engine.inboxes().of(feed);
    }

    boolean isBusy(String feed) {
        return engine.isBusy(feed);
    }
}
