package dev.dimload.cli;

import dev.dimload.problem.WrongSetup;
import dev.dimload.warehouse.server.Database;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.ParentCommand;

/** {@code dimload sql}. */
@Command(
        name = "sql",
        description = {
            "Run SQL on the warehouse, and print the results.",
            "",
            "Several statements run in one transaction, which is committed if none fails. Times are shown in UTC,"
                    + " and null as a blank.",
            ""
        })
final class SqlCommand implements Callable<Integer> {
    @ParentCommand
    private Dimload dimload;

    @Parameters(arity = "0..1", paramLabel = "QUERY", description = "The SQL, in quotes.")
    private @Nullable String query;

    @Option(names = "--url", description = "Print a URL with which psql and other tools connect.")
    private boolean url;

    @Override
    public Integer call() throws SQLException {
        if (url == (query != null) || (query != null && query.matches("\\s*|--?[\\w-]+"))) {
            throw new WrongSetup("give either --url or the SQL in quotes, as in: dimload sql \"select now()\"");
        }
        try (Workspace workspace = dimload.workspace()) {
            if (query == null) {
                printUrl(workspace.database());
            } else {
                try (Connection connection = workspace.database().unpooled()) {
                    new SqlScript(connection, dimload.terminal()).run(query);
                }
            }
            return 0;
        }
    }

    private void printUrl(Database database) {
        dimload.terminal().out().println(database.clientUrl());
        if (database.embedded()) {
            dimload.terminal()
                    .err()
                    .println("The embedded server runs only while a dimload process does, so keep \""
                            + dimload.invocation() + " run\" going while you use this URL.");
        }
    }
}
