package dev.dimload.source.query;

import dev.dimload.feed.RowSettings;
import dev.dimload.feed.SqlText;
import dev.dimload.source.Header;
import dev.dimload.source.Header.ExpectedHeader;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import org.postgresql.PGConnection;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The rows of a feed's {@code source.query}, streamed from any JDBC database in a read-only transaction. */
public final class QueryRows extends ResultRows {
    private static final Logger LOG = LoggerFactory.getLogger(QueryRows.class);
    private static final LocalDateTime BEGINNING = LocalDateTime.of(1, 1, 1, 0, 0);

    private final Connection connection;

    private QueryRows(
            Connection connection, ResultSet result, Header header, RowSettings settings, ResultColumn.Chooser chooser)
            throws SQLException {
        super(result, header, settings.notation(false), chooser);
        this.connection = connection;
    }

    /** The rows own the connection. If they cannot be opened, it is closed at once. */
    public static QueryRows open(
            Connection connection, String sql, Instant since, RowSettings settings, List<ExpectedHeader> expected)
            throws SQLException {
        try {
            boolean postgres = connection.isWrapperFor(PGConnection.class);
            beginReadOnly(connection, postgres);
            ResultColumn.Chooser chooser;
            ResultSet result;
            if (postgres) {
                chooser = ResultColumn::ofPostgres;
                result = onPostgres(connection, SqlText.of(sql), since, settings.zone());
            } else if (MySqlSession.isBehind(connection)) {
                // At the offset of :since, one clock time compares rightly with both a DATETIME and a TIMESTAMP.
                MySqlSession session = MySqlSession.begin(
                        connection, settings.zone().getRules().getOffset(isBeginning(since) ? Instant.now() : since));
                chooser = session;
                result = elsewhere(connection, SqlText.of(sql), since, session.offset());
            } else {
                chooser = ResultColumn::ofAnyDriver;
                result = elsewhere(connection, SqlText.of(sql), since, settings.zone());
            }
            Header header = new Header(labels(result)).checked(expected, "the query's result");
            return new QueryRows(connection, result, header, settings, chooser);
        } catch (SQLException | RuntimeException failure) {
            release(connection);
            throw failure;
        }
    }

    private static void beginReadOnly(Connection connection, boolean postgres) throws SQLException {
        if (postgres) {
            // Unlike setReadOnly, this holds whatever the URL's readOnlyMode, and ends with the transaction.
            connection.setAutoCommit(false);
            PostgresSession.set(connection, "transaction_read_only", "on");
            return;
        }
        try {
            connection.setReadOnly(true);
        } catch (SQLException unsupported) {
            LOG.debug("The driver has no read-only mode, so the query is only rolled back", unsupported);
        }
        connection.setAutoCommit(false);
    }

    /** Against a timestamptz, PostgreSQL takes a date or a timestamp to be in the session's zone. */
    private static ResultSet onPostgres(Connection connection, SqlText sql, Instant since, ZoneId zone)
            throws SQLException {
        PostgresSession.set(connection, "TimeZone", PostgresSession.nameOf(zone));
        String time = isBeginning(since) ? BEGINNING.toString() : since.toString();
        String query = sql.singleStatement("source.query", "('" + time + "'::timestamptz)");
        return PostgresSession.statement(connection).executeQuery(query);
    }

    private static ResultSet elsewhere(Connection connection, SqlText sql, Instant since, ZoneId zone)
            throws SQLException {
        PreparedStatement query = connection.prepareStatement(sql.withSince("?"));
        query.setFetchSize(PostgresSession.FETCH_SIZE);
        LocalDateTime clock = isBeginning(since) ? BEGINNING : LocalDateTime.ofInstant(since, zone);
        for (int parameter = 1; parameter <= sql.sinceCount(); parameter++) {
            query.setObject(parameter, takesOffset(query, parameter) ? since.atOffset(ZoneOffset.UTC) : clock);
        }
        return query.executeQuery();
    }

    /**
     * Whether no row has been read yet. That time is then passed as a clock time, because in a zone west of UTC the
     * first instant of the year 1 falls before any database's calendar.
     */
    private static boolean isBeginning(Instant since) {
        return since.isBefore(BEGINNING.plusDays(1).toInstant(ZoneOffset.UTC));
    }

    private static boolean takesOffset(PreparedStatement query, int parameter) {
        try {
            return ResultColumn.hasOffset(query.getParameterMetaData().getParameterType(parameter));
        } catch (SQLException driverCannotTell) {
            return false;
        }
    }

    private static void release(Connection connection) {
        try (connection) {
            connection.rollback();
        } catch (SQLException lost) {
            LOG.debug("The query's connection was already lost", lost);
        }
    }

    @Override
    public String place(long line) {
        return "row " + line + " of the query";
    }

    @Override
    public void close() {
        release(connection);
    }
}
