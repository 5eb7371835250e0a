package dev.dimload.web;

import dev.dimload.feed.RowFeed;
import dev.dimload.feed.file.Feeds;
import dev.dimload.inbox.Inbox;
import dev.dimload.ledger.Ledger;
import dev.dimload.ledger.LoadRecord;
import dev.dimload.problem.Problem;
import dev.dimload.service.Engine;
import dev.dimload.warehouse.Session;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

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

    Feeds feeds() {
        return engine.feeds();
    }

    List<RowFeed> rowFeeds() {
        return feeds().all(RowFeed.class);
    }

    RowFeed feed(String name) {
        if (feeds().find(name).orElse(null) instanceof RowFeed feed) {
            return feed;
        }
        throw ErrorPage.notFound("No feed of this name loads files or a query.");
    }

    LoadRecord load(long id) {
        return read(session -> new Ledger(session).find(id))
                .orElseThrow(() -> ErrorPage.notFound("There is no load " + id + "."));
    }

    Inbox inbox(String feed) {
        return engine.inboxes().of(feed);
    }

    Optional<Problem> blockingProblem(RowFeed feed) {
        return engine.blocked().of(feed.name());
    }

    /** The problems that belong to no feed, such as a user's route that cannot reach its server. */
    List<String> userRouteProblems() {
        List<String> others = new ArrayList<>(engine.blocked().all().stream()
                .map(Problem::getMessage)
                .distinct()
                .toList());
        rowFeeds()
                .forEach(feed -> blockingProblem(feed).map(Problem::getMessage).ifPresent(others::remove));
        return others;
    }

    boolean isBusy(RowFeed feed) {
        return engine.isBusy(feed.name());
    }

    /** The files' names in the order of loading, starting with any that is loading now. */
    List<String> waitingFiles(RowFeed feed) {
        return feed.source().query() != null ? List.of() : engine.inboxes().waitingNames(feed);
    }
}
