package dev.dimload.action.check;

import dev.dimload.feed.RowFeed;
import dev.dimload.feed.Source;
import dev.dimload.feed.file.Feeds;
import dev.dimload.load.JoinedFeeds;
import dev.dimload.load.SourceDatabases;
import dev.dimload.problem.Outage;
import dev.dimload.problem.Problem;
import dev.dimload.problem.Problems;
import dev.dimload.problem.Refusal;
import dev.dimload.source.Header.ExpectedHeader;
import dev.dimload.source.query.SqlTrial;
import dev.dimload.warehouse.Session;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

/** Finds a query or a transform that PostgreSQL would not take. */
final class SourceCheck {
    private SourceCheck() {}

    private interface Trial {
        void run() throws SQLException;
    }

    /** Rolls the session back. */
    static List<Finding> of(Session session, Feeds feeds, RowFeed feed, List<ExpectedHeader> expected) {
        Source source = feed.source();
        List<Finding> findings = new ArrayList<>();
        Source.Query query = source.query();
        String transform = source.transform();
        if (query != null) {
            findings.addAll(query(session, query, transform == null ? expected : List.of()));
            session.rollback();
        }
        if (transform != null) {
            JoinedFeeds joined = JoinedFeeds.of(session, feeds, feed);
            findings.addAll(tried("source.transform", () -> {
                try {
                    SqlTrial.transform(session.connection(), transform, source, expected);
                } catch (SQLException failure) {
                    findings.add(Finding.advice(joined.awaitedTable(failure).orElseThrow(() -> failure)));
                }
            }));
            session.rollback();
        }
        return findings;
    }

    private static List<Finding> query(Session session, Source.Query query, List<ExpectedHeader> expected) {
        String url = query.url();
        if (url == null) {
            return tried("source.query", () -> SqlTrial.query(session.connection(), query.sql(), expected));
        }
        if (!SourceDatabases.isPostgres(url)) {
            return List.of(Finding.advice(
                    "source.query was not tried, as it is not for PostgreSQL; dimload load --dry-run runs it"));
        }
        try {
            return tried("source.query", () -> {
                try (Connection other = SourceDatabases.connect(url, session.database())) {
                    SqlTrial.query(other, query.sql(), expected);
                }
            });
        } catch (Outage outage) {
            return List.of(Finding.advice("source.query was not tried: " + outage.getMessage()));
        }
    }

    private static List<Finding> tried(String setting, Trial trial) {
        try {
            trial.run();
            return List.of();
        } catch (SQLException | Refusal failure) {
            Problem problem = Problems.explain(failure);
            if (problem instanceof Outage) {
                throw problem;
            }
            return List.of(Finding.inFeed(setting + ": " + problem.getMessage()));
        }
    }
}
