package dev.dimload.load;

import static java.util.Objects.requireNonNull;

import dev.dimload.feed.Intake;
import dev.dimload.feed.Source;
import dev.dimload.inbox.Inbox;
import dev.dimload.ledger.FeedState;
import dev.dimload.ledger.Ledger;
import dev.dimload.problem.Outage;
import dev.dimload.source.ExpectedHeader;
import dev.dimload.source.Rows;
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

/** The rows of one run of a feed's query, in a private file that lasts as long as their load. */
public record QueryResult(Path file, Instant since) implements AutoCloseable {
    private static final Instant FIRST_SINCE = Instant.parse("0001-01-01T00:00:00Z");

    /**
     * Ends the transaction in which the load found its feed's state, runs the query, and begins the load's own
     * transaction. Only the feed's lock is held meanwhile.
     */
    public static QueryResult fetch(Load load, List<ExpectedHeader> wanted, Inbox inbox)
            throws SQLException, IOException {
        Instant since = since(load);
        Session session = load.session();
        session.rollback();
        Intake intake = load.feed().intake();
        Source.Query query = requireNonNull(intake.source().query());
        QueryResult result = new QueryResult(inbox.newQueryFile(), since);
        boolean complete = false;
        try {
            try (Connection connection = query.url() == null
                            ? session.database().unpooled()
                            : SourceDatabases.connect(query.url(), session.database());
                    QueryRows rows = QueryRows.open(connection, query.sql(), since, intake, wanted)) {
                QueryFile.write(rows, result.file(), load::checkRunning);
            }
            session.tuneForBatches();
            complete = true;
            return result;
        } finally {
            if (!complete) {
                result.close();
            }
        }
    }

    public Rows open(Load load, List<ExpectedHeader> wanted) throws IOException {
        if (since(load).isBefore(since)) {
            throw new Outage(
                    "the feed's table was dropped or emptied while its query ran, so the query must run again");
        }
        return QueryFile.open(file, load.feed().intake(), wanted);
    }

    @Override
    public void close() {
        file.toFile().delete();
    }

    /** The latest time that a row carried, unless the last query began before it and so missed later changes. */
    private static Instant since(Load load) {
        FeedState state = load.state().orElse(null);
        Instant latest = state == null ? null : state.since();
        if (state == null || latest == null) {
            return FIRST_SINCE;
        }
        Ledger ledger = new Ledger(load.session());
        Instant began = ledger.latestInForce(load.feed().name(), Delivery.QUERY)
                .or(() -> ledger.find(state.load()))
                .orElseThrow()
                .startedAt();
        if (!latest.isAfter(began)) {
            return latest;
        }
        // Where rows carry days, a change made after the query began is dated at the midnight before.
        ZoneId zone = load.feed().intake().zone();
        return latest.equals(startOfDay(latest, zone)) ? startOfDay(began, zone) : began;
    }

    private static Instant startOfDay(Instant time, ZoneId zone) {
        return LocalDate.ofInstant(time, zone).atStartOfDay(zone).toInstant();
    }
}
