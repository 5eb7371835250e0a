package dev.dimload.load;

import static java.util.Objects.requireNonNull;

import dev.dimload.feed.RowFeed;
import dev.dimload.feed.Source;
import dev.dimload.inbox.Inbox;
import dev.dimload.inbox.InputCopies;
import dev.dimload.ledger.FeedState;
import dev.dimload.ledger.Ledger;
import dev.dimload.problem.Outage;
import dev.dimload.problem.Problems;
import dev.dimload.source.Header.ExpectedHeader;
import dev.dimload.source.query.QueryFile;
import dev.dimload.source.query.QueryRows;
import dev.dimload.warehouse.Session;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The rows of one run of a feed's query, in a private file that is deleted unless their load keeps it. */
final class QueryResult implements AutoCloseable {
    private static final Instant FIRST_SINCE = Instant.parse("0001-01-01T00:00:00Z");

    private final Session session;
    private final RowFeed feed;
    private final Inbox inbox;
    private @Nullable Path file;
    private boolean isWhole;
    private Instant since = FIRST_SINCE;

    QueryResult(Session session, RowFeed feed, Inbox inbox) {
        this.session = session;
        this.feed = feed;
        this.inbox = inbox;
    }

    /**
     * Ends the transaction in which the load found its feed's state, runs the query, and begins the load's own
     * transaction. Only the feed's lock is held meanwhile. {@code beforeRow} may throw to stop it.
     */
    Path fetch(Optional<FeedState> state, List<ExpectedHeader> expected, Runnable beforeRow) {
        since = since(state);
        session.rollback();
        Source.Query query = requireNonNull(feed.source().query());
        try {
            file = new InputCopies(inbox).newPrivateFile();
            try (Connection connection = query.url() == null
                    ? session.database().unpooled()
                    : SourceDatabases.connect(query.url(), session.database())) {
                session.readsFrom(connection);
                try (QueryRows rows = QueryRows.open(connection, query.sql(), since, feed.settings(), expected)) {
                    QueryFile.write(rows, file, beforeRow);
                }
            }
            isWhole = true;
            session.tuneForBatches();
            return file;
        } catch (SQLException | IOException e) {
            throw Problems.explain(e);
        }
    }

    /** Nothing if the query broke off. */
    Optional<Path> file() {
        return isWhole ? Optional.ofNullable(file) : Optional.empty();
    }

    void checkStillValid(Optional<FeedState> state) {
        if (since(state).isBefore(since)) {
            throw new Outage(
                    "the feed's table was dropped or emptied while its query ran, so the query must run again");
        }
    }

    @Override
    public void close() {
        if (file != null) {
            file.toFile().delete();
        }
    }

    /** The latest time that a row carried, unless the last query began before it and so missed later changes. */
    private Instant since(Optional<FeedState> latestState) {
        FeedState state = latestState.orElse(null);
        Instant latest = state == null ? null : state.since();
        if (state == null || latest == null) {
            return FIRST_SINCE;
        }
        Ledger ledger = new Ledger(session);
        Instant began = ledger.latestInForce(feed.name(), Delivery.QUERY)
                .or(() -> ledger.find(state.load()))
                .orElseThrow()
                .startedAt();
        if (!latest.isAfter(began)) {
            return latest;
        }
        // Where rows carry days, a change made after the query began is dated at the midnight before.
        ZoneId zone = feed.zone();
        return latest.equals(startOfDay(latest, zone)) ? startOfDay(began, zone) : began;
    }

    private static Instant startOfDay(Instant time, ZoneId zone) {
        return LocalDate.ofInstant(time, zone).atStartOfDay(zone).toInstant();
    }
}
