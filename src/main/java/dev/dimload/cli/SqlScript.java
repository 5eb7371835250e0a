package dev.dimload.cli;

import static java.util.stream.Collectors.joining;

import dev.dimload.cli.print.ResultPrinter;
import dev.dimload.cli.print.Terminal;
import dev.dimload.problem.Problem;
import dev.dimload.problem.Problems;
import dev.dimload.problem.Refusal;
import dev.dimload.value.MessageText;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.sql.Statement;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.postgresql.core.NativeQuery;
import org.postgresql.core.Parser;
import org.postgresql.core.SqlCommandType;
import org.postgresql.util.ServerErrorMessage;

/** Runs a user's statements in one transaction, and prints what each gives. */
final class SqlScript {
    private static final int FETCH_SIZE = 1000;
    private static final Pattern ONLY_COMMENTS = Pattern.compile("(?s)(?>\\s+|--[^\\r\\n]*|/\\*.*?\\*/)*+");
    /** The SQLSTATEs of statements that cannot run in a transaction, such as VACUUM or a procedure that commits. */
    private static final Set<String> REFUSES_TRANSACTION = Set.of("25001", "2D000");

    private static final Set<SqlCommandType> COUNTED =
            Set.of(SqlCommandType.INSERT, SqlCommandType.UPDATE, SqlCommandType.DELETE, SqlCommandType.WITH);

    private final Connection connection;
    private final Terminal terminal;
    private boolean printed;
    private boolean printedTable;

    SqlScript(Connection connection, Terminal terminal) {
        this.connection = connection;
        this.terminal = terminal;
    }

    void run(String sql) throws SQLException {
        // One at a time, so that each result is read to its end before the next statement runs.
        List<NativeQuery> statements = Parser.parseJdbcSql(sql, true, false, true, false, false).stream()
                .filter(statement -> !ONLY_COMMENTS.matcher(statement.nativeSql).matches())
                .toList();
        try {
            for (NativeQuery statement : statements) {
                run(statement, statements.size() == 1);
            }
            if (!connection.getAutoCommit()) {
                connection.commit();
            }
        } catch (SQLException failure) {
            throw explain(failure);
        }
    }

    private void run(NativeQuery query, boolean alone) throws SQLException {
        try {
            execute(query);
        } catch (SQLException failure) {
            if (!alone || !REFUSES_TRANSACTION.contains(String.valueOf(failure.getSQLState()))) {
                throw failure;
            }
            connection.rollback();
            connection.setAutoCommit(true);
            execute(query);
        }
    }

    private void execute(NativeQuery query) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.setEscapeProcessing(false);
            statement.setFetchSize(FETCH_SIZE);
            boolean hasRows = statement.execute(query.nativeSql);
            for (SQLWarning notice = statement.getWarnings(); notice != null; notice = notice.getNextWarning()) {
                terminal.err().println(MessageText.line(String.valueOf(notice.getMessage())));
            }
            if (printedTable || (printed && hasRows)) {
                terminal.out().println();
            }
            if (hasRows) {
                long count = ResultPrinter.print(statement.getResultSet(), terminal.out());
                terminal.out().println("(" + MessageText.count(count, "row") + ")");
            } else {
                long count = statement.getLargeUpdateCount();
                boolean counted = count > 0 || COUNTED.contains(query.command.getType());
                terminal.out().println(counted ? MessageText.count(count, "row") + " affected" : "done");
            }
            printed = true;
            printedTable = hasRows;
        }
    }

    // Whatever the server objects to is the statement's fault, a missing grant or a time-out too.
    private Problem explain(SQLException failure) {
        ServerErrorMessage server = Problems.serverError(failure);
        if (server == null || "FATAL".equals(server.getSeverity())) {
            return Problems.explain(failure);
        }
        String rolledBack = printed ? "The transaction was rolled back." : null;
        String message = Stream.of(server.getMessage(), server.getDetail(), server.getHint(), rolledBack)
                .filter(Objects::nonNull)
                .map(part ->
                        MessageText.line(part.replaceAll("\\s*\\R\\s*", " ").replaceFirst("\\.$", "")))
                .collect(joining(". "));
        return new Refusal(message, failure);
    }
}
