package dev.dimload.warehouse.server;

import static java.util.Objects.requireNonNull;

import dev.dimload.problem.Outage;
import java.io.IOException;
import java.net.UnknownHostException;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Properties;
import java.util.logging.Level;
import org.postgresql.Driver;

/** Opens connections, each with the settings that the rest of dimload counts on. */
final class Sessions {
    private static final int OLDEST_VERSION = 15;
    private static final String INVALID_PARAMETER = "22023";

    /** The driver logs a URL that it cannot parse, password and all. Loggers are weakly held, hence the field. */
    private static final java.util.logging.Logger DRIVER_LOG = java.util.logging.Logger.getLogger("org.postgresql");

    // For a role named dimload, the default search path would put the user's tables among the ledger's.
    private static final String SETTINGS =
            """
            set timezone = 'UTC';
            set datestyle = 'ISO, MDY';
            set jit = off;
            set standard_conforming_strings = on;
            set default_transaction_isolation = 'read committed';
            set tcp_keepalives_idle = %d;
            set tcp_keepalives_interval = %d;
            set tcp_keepalives_count = %d;
            select set_config('search_path', 'public', false)
            where current_user = 'dimload' and current_setting('search_path') = '"$user", public'
            """.formatted(KeepAliveSockets.IDLE_SECONDS, KeepAliveSockets.INTERVAL_SECONDS, KeepAliveSockets.PROBES);

    private Sessions() {}

    static void silenceDriver() {
        DRIVER_LOG.setLevel(Level.OFF);
    }

    /** A connection in autocommit mode, or an {@link Outage} that says why there is none. */
    static Connection open(DatabaseUrl url) {
        Properties properties = url.driverProperties();
        properties.putIfAbsent("ApplicationName", "dimload");
        properties.putIfAbsent("connectTimeout", "5");
        properties.putIfAbsent("loginTimeout", "20");
        properties.putIfAbsent("tcpKeepAlive", "true");
        properties.putIfAbsent("socketFactory", KeepAliveSockets.class.getName());
        try {
            Connection connection = requireNonNull(new Driver().connect(url.jdbcUrl(), properties));
            try {
                requireSupported(url, connection.getMetaData().getDatabaseMajorVersion());
                configure(connection);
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

    private static void configure(Connection connection) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.execute(SETTINGS);
            try {
                // Without this, a killed client keeps its locks until its running statement ends.
                statement.execute("set client_connection_check_interval = '1s'");
            } catch (SQLException e) {
                // A server on Windows has no such check.
                if (!INVALID_PARAMETER.equals(e.getSQLState())) {
                    throw e;
                }
            }
        }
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
        return "cannot connect to " + database + ": " + SqlProblems.reason(failure);
    }
}
