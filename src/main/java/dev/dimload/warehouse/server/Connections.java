package dev.dimload.warehouse.server;

import static java.util.Objects.requireNonNull;

import dev.dimload.problem.Outage;
import dev.dimload.problem.Problems;
import dev.dimload.problem.Secrets;
import dev.dimload.problem.WrongSetup;
import java.io.IOException;
import java.net.SocketTimeoutException;
import java.net.UnknownHostException;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Properties;
import java.util.function.Supplier;
import java.util.logging.Level;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.postgresql.Driver;
import org.postgresql.PGConnection;
import org.postgresql.ds.PGSimpleDataSource;

/** Opens connections, each with the settings that the rest of dimload counts on. */
final class Connections {
    private static final int OLDEST_VERSION = 15;

    /** Other clients' traffic can hide a shared session in one round, but hardly in all. */
    private static final int POOLER_ROUNDS = 3;

    private static final int POOLER_TIMEOUT_MILLIS = 2000;

    /** The driver logs a URL that it cannot parse, password and all. Loggers are weakly held, hence the field. */
    private static final java.util.logging.Logger DRIVER_LOG = java.util.logging.Logger.getLogger("org.postgresql");

    private Connections() {}

    static void silenceDriver() {
        DRIVER_LOG.setLevel(Level.OFF);
    }

    /** A connection in autocommit mode, or an {@link Outage} that says why there is none. */
    static Connection open(DatabaseUrl url) {
        try {
            Connection connection = connect(url, url.driverProperties());
            try {
                requireSupported(url, connection.getMetaData().getDatabaseMajorVersion());
                requireOwnSession(connection, url);
                SessionSettings.pinWarehouse(connection);
                return connection;
            } catch (SQLException | RuntimeException e) {
                connection.close();
                throw e;
            }
        } catch (SQLException e) {
            throw new Outage(Secrets.hide(explainFailure(url, e)), e);
        }
    }

    static void requireSupported(DatabaseUrl url, int version) {
        if (version < OLDEST_VERSION) {
            throw new Outage("the database at " + url.hosts() + " is PostgreSQL " + version + ", and dimload needs "
                    + OLDEST_VERSION + " or newer");
        }
    }

    /** Unlike the warehouse, a source may be of any version, and behind any pooler. */
    static Connection openSource(DatabaseUrl url) throws SQLException {
        Properties properties = url.driverProperties();
        // A prepared statement outlives the transaction, and its name could clash in a session that a pooler shares.
        properties.putIfAbsent("prepareThreshold", "0");
        Connection connection = connect(url, properties);
        try {
            connection.setAutoCommit(false);
            SessionSettings.pinSource(connection);
            return connection;
        } catch (SQLException e) {
            connection.close();
            throw Problems.explain(e);
        }
    }

    /** HikariCP and Flyway want a {@link DataSource}. The driver's own supplies the methods that do not matter here. */
    static DataSource dataSource(Supplier<Connection> connections) {
        return new PGSimpleDataSource() {
            @Override
            public Connection getConnection(@Nullable String user, @Nullable String password) {
                return connections.get();
            }

            /** When HikariCP closes, it waits this many seconds for a login that is under way. */
            @Override
            public int getLoginTimeout() {
                return 1;
            }
        };
    }

    private static Connection connect(DatabaseUrl url, Properties properties) throws SQLException {
        properties.putIfAbsent("ApplicationName", "dimload");
        properties.putIfAbsent("connectTimeout", "5");
        properties.putIfAbsent("loginTimeout", "20");
        properties.putIfAbsent("tcpKeepAlive", "true");
        properties.putIfAbsent("socketFactory", KeepAliveSockets.class.getName());
        return requireNonNull(new Driver().connect(url.jdbcUrl(), properties));
    }

    /**
     * Refuses a pooler that lends out a session a transaction at a time, because locks and settings would then reach
     * other clients. The check itself leaves nothing behind in a shared session.
     */
    private static void requireOwnSession(Connection connection, DatabaseUrl url) throws SQLException {
        int backend = backendOf(connection);
        // A pooler makes up the process id that it announces at login.
        boolean behindPooler = backend != connection.unwrap(PGConnection.class).getBackendPID();
        if (behindPooler && isShared(connection, backend, url)) {
            throw new WrongSetup("the pooler at " + url.hosts() + " is in transaction or statement mode, where"
                    + " dimload's locks protect nothing; use session mode (pool_mode = session), or connect to"
                    + " PostgreSQL directly");
        }
    }

    /** In session mode, a client keeps its server process, and no other client gets it meanwhile. */
    private static boolean isShared(Connection connection, int backend, DatabaseUrl url) throws SQLException {
        try (Connection other = connect(url, url.driverProperties())) {
            other.setNetworkTimeout(Runnable::run, POOLER_TIMEOUT_MILLIS);
            for (int round = 0; round < POOLER_ROUNDS; round++) {
                if (backendOf(connection) != backend || backendOf(other) == backend) {
                    return true;
                }
            }
            return false;
        } catch (SQLException e) {
            // The other client is kept waiting although ours is idle, so ours has its process to itself.
            if (e.getCause() instanceof SocketTimeoutException) {
                return false;
            }
            throw e;
        }
    }

    private static int backendOf(Connection connection) throws SQLException {
        try (Statement statement = connection.createStatement();
                ResultSet row = statement.executeQuery("select pg_backend_pid()")) {
            row.next();
            return row.getInt(1);
        }
    }

    private static String explainFailure(DatabaseUrl url, SQLException failure) {
        String database = "the database at " + url.hosts();
        String state = String.valueOf(failure.getSQLState());
        if (state.equals("28P01")) {
            return database + " refused the password of user " + url.user();
        }
        if (state.equals("08004")
                && url.password() == null
                && String.valueOf(failure.getMessage()).contains("password")) {
            return database + " wants a password for user " + url.user() + ": put it in the URL or in PGPASSWORD";
        }
        if (state.equals("3D000")) {
            return "the server at " + url.hosts() + " has no database named " + url.database();
        }
        if (failure.getCause() instanceof UnknownHostException) {
            return "cannot reach " + database + ": unknown host";
        }
        if (failure.getCause() instanceof IOException network && network.getMessage() != null) {
            return "cannot reach " + database + ": " + network.getMessage();
        }
        return "cannot connect to " + database + ": " + Problems.reason(failure);
    }
}
