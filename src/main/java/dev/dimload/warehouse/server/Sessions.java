package dev.dimload.warehouse.server;

import static java.util.Objects.requireNonNull;

import dev.dimload.problem.Outage;
import dev.dimload.problem.Problems;
import dev.dimload.problem.Secrets;
import java.io.IOException;
import java.net.UnknownHostException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Properties;
import java.util.logging.Level;
import org.postgresql.Driver;

/** Opens connections, each with the settings that the rest of dimload counts on. */
final class Sessions {
    private static final int OLDEST_VERSION = 15;

    /** The driver logs a URL that it cannot parse, password and all. Loggers are weakly held, hence the field. */
    private static final java.util.logging.Logger DRIVER_LOG = java.util.logging.Logger.getLogger("org.postgresql");

    private Sessions() {}

    static void silenceDriver() {
        DRIVER_LOG.setLevel(Level.OFF);
    }

    /** A connection in autocommit mode, or an {@link Outage} that says why there is none. */
    static Connection open(DatabaseUrl url) {
        try {
            Connection connection = connect(url, url.driverProperties());
            try {
                requireSupported(url, connection.getMetaData().getDatabaseMajorVersion());
                PoolerCheck.requireOwnSession(connection, url, () -> connect(url, url.driverProperties()));
                SessionSettings.pinWarehouse(connection);
                return connection;
            } catch (SQLException | RuntimeException e) {
                connection.close();
                throw e;
            }
        } catch (SQLException e) {
            throw new Outage(Secrets.hide(whyNot(url, e)), e);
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
        // A named statement would outlive the transaction, and meet its namesake in a pooler's shared session.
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

    private static Connection connect(DatabaseUrl url, Properties properties) throws SQLException {
        properties.putIfAbsent("ApplicationName", "dimload");
        properties.putIfAbsent("connectTimeout", "5");
        properties.putIfAbsent("loginTimeout", "20");
        properties.putIfAbsent("tcpKeepAlive", "true");
        properties.putIfAbsent("socketFactory", KeepAliveSockets.class.getName());
        return requireNonNull(new Driver().connect(url.jdbcUrl(), properties));
    }

    private static String whyNot(DatabaseUrl url, SQLException failure) {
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
