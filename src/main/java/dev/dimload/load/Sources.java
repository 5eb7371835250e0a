package dev.dimload.load;

import static java.util.Objects.requireNonNull;

import dev.dimload.feed.Intake;
import dev.dimload.feed.Source;
import dev.dimload.ledger.FeedState;
import dev.dimload.source.QueryRows;
import dev.dimload.source.Rows;
import dev.dimload.source.TextFile;
import dev.dimload.source.Transform;
import dev.dimload.source.Wanted;
import dev.dimload.warehouse.server.Database;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;

/** Opens what a load reads. */
public final class Sources {
    private static final Instant FIRST_SINCE = Instant.parse("0001-01-01T00:00:00Z");

    private Sources() {}

    /** Under a transform, it is the transform's result that must have the wanted headers. */
    public static TextFile file(Load load, List<Wanted> wanted) {
        Intake intake = load.feed().intake();
        return new TextFile(
                requireNonNull(load.delivery().file()),
                load.receipt().name(),
                load.receipt().size(),
                intake,
                intake.source().transform() == null ? wanted : List.of());
    }

    public static Rows query(Load load, List<Wanted> wanted, Database warehouse) throws SQLException {
        Intake intake = load.feed().intake();
        Source.Query query = requireNonNull(intake.source().query());
        Instant since = load.state().map(FeedState::since).orElse(FIRST_SINCE);
        Connection connection = query.url() == null ? warehouse.unpooled() : SourceDatabases.connect(query.url());
        try {
            return QueryRows.open(connection, query.sql(), since, intake, wanted);
        } catch (SQLException | RuntimeException e) {
            connection.close();
            throw e;
        }
    }

    public static Rows transform(Load load, Rows file, List<Wanted> wanted) throws SQLException {
        try (file) {
            Transform.Result result = Transform.apply(
                    load.session().connection(), file, load.feed().intake(), wanted, row -> {
                        load.tally().read(1);
                        load.tally()
                                .leaveOut(
                                        Rejection.ofRow(row.line(), "", String.valueOf(row.problem())),
                                        file.place(row.line()));
                    });
            load.transformed(result.incoming());
            return result.rows();
        }
    }
}
