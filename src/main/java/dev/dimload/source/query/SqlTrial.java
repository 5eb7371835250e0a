package dev.dimload.source.query;

import static java.util.stream.Collectors.joining;

import dev.dimload.feed.Source;
import dev.dimload.feed.SqlText;
import dev.dimload.source.Header;
import dev.dimload.source.Header.ExpectedHeader;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;

/** Has PostgreSQL plan a feed's SQL without running it. Throws what a load would. The caller must roll back. */
public final class SqlTrial {
    private static final String UNDEFINED_COLUMN = "42703";

    private SqlTrial() {}

    public static void query(Connection connection, String sql, List<ExpectedHeader> expected) throws SQLException {
        String select = SqlText.of(sql).singleStatement("source.query", "(now())");
        result(connection, "", select).checked(expected, "the query's result");
    }

    /** Only a file tells the columns of {@code incoming}, so those are checked only where the feed lists its header. */
    public static void transform(Connection connection, String sql, Source source, List<ExpectedHeader> expected)
            throws SQLException {
        List<String> header = source.text().header();
        String incoming = new Header(header)
                .columnNames().stream()
                        .map(name -> "null::text as \"" + name + '"')
                        .collect(joining(", ", "with incoming as (select ", ") "));
        String select = SqlText.of(sql).singleStatement("source.transform", ":since");
        try {
            result(connection, incoming, select)
                    .checked(header.isEmpty() ? List.of() : expected, "the transform's result");
        } catch (SQLException failure) {
            if (!header.isEmpty() || !UNDEFINED_COLUMN.equals(failure.getSQLState())) {
                throw failure;
            }
        }
    }

    private static Header result(Connection connection, String with, String select) throws SQLException {
        PostgresSession.set(connection, "transaction_read_only", "on");
        try (Statement statement = PostgresSession.statement(connection)) {
            return new Header(
                    ResultRows.labels(statement.executeQuery(with + "select * from (" + select + "\n) tried limit 0")));
        }
    }
}
