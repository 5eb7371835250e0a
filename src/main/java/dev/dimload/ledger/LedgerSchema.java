package dev.dimload.ledger;

import dev.dimload.problem.Problem;
import dev.dimload.problem.Problems;
import dev.dimload.problem.Refusal;
import dev.dimload.problem.WrongSetup;
import dev.dimload.warehouse.server.Database;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Map;
import javax.sql.DataSource;
import org.flywaydb.core.Flyway;
import org.flywaydb.core.api.FlywayException;
import org.flywaydb.core.api.configuration.FluentConfiguration;
import org.flywaydb.database.postgresql.PostgreSQLConfigurationExtension;

/** Brings the {@code dimload} schema to this release's version. */
public final class LedgerSchema {
    /** The number of the last script in {@code db/migration}. Knowing it spares most starts the loading of Flyway. */
    public static final int LATEST = 13;

    /** "dimloadM" in ASCII. */
    private static final long LOCK = 0x64696d6c6f61644dL;

    private static final String UNDEFINED_TABLE = "42P01";

    private LedgerSchema() {}

    /** The warehouse of a home, whose {@code dimload} schema is migrated when it is first reached. */
    public static Database open(Path home, Map<String, String> env) {
        return Database.open(home, env, LedgerSchema::migrate);
    }

    private static void migrate(Connection connection, DataSource source) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            if (isCurrent(statement)) {
                return;
            }
            // Flyway's own lock does not cover the creation of the schema.
            statement.execute("select pg_advisory_lock(" + LOCK + ")");
            if (!isCurrent(statement)) {
                Scripts.run(source);
            }
            statement.execute("select pg_advisory_unlock(" + LOCK + ")");
        }
    }

    private static boolean isCurrent(Statement statement) throws SQLException {
        int version = storedVersion(statement);
        if (version > LATEST) {
            throw new WrongSetup("the dimload schema is at version " + version
                    + ", from a newer release, and this one knows " + "only version " + LATEST + ": upgrade dimload");
        }
        return version == LATEST;
    }

    private static int storedVersion(Statement statement) throws SQLException {
        try (ResultSet row = statement.executeQuery(
                "select max(split_part(version, '.', 1)::int) from dimload.flyway_schema_history where success")) {
            row.next();
            return row.getInt(1);
        } catch (SQLException e) {
            if (UNDEFINED_TABLE.equals(e.getSQLState())) {
                return 0;
            }
            throw e;
        }
    }

    /** A class of its own, so that verifying the outer one loads nothing of Flyway's. */
    private static final class Scripts {
        static void run(DataSource source) {
            try {
                FluentConfiguration flyway = Flyway.configure(LedgerSchema.class.getClassLoader())
                        .dataSource(source)
                        .schemas("dimload")
                        .locations("classpath:db/migration")
                        .placeholderReplacement(false);
                // Flyway then works on one connection, so a script and its line in the history commit together.
                flyway.getConfigurationExtension(PostgreSQLConfigurationExtension.class)
                        .setTransactionalLock(false);
                flyway.load().migrate();
            } catch (FlywayException e) {
                Problem problem = Problems.explain(e);
                if (problem instanceof Refusal) {
                    throw new WrongSetup("cannot set up the dimload schema: " + problem.getMessage(), e);
                }
                throw problem;
            }
        }
    }
}
