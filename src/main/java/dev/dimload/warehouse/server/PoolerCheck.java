package dev.dimload.warehouse.server;

import dev.dimload.problem.WrongSetup;
import java.net.SocketTimeoutException;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import org.postgresql.PGConnection;

/** Refuses a pooler that lends out a session a transaction at a time, as locks and settings would then go astray. */
final class PoolerCheck {
    /** Other clients' traffic can hide the sharing in one round, but hardly in all. */
    private static final int ROUNDS = 3;

    private static final int PATIENCE_MILLIS = 2000;

    /** Opens another connection to the same place. */
    interface Login {
        Connection open() throws SQLException;
    }

    private PoolerCheck() {}

    /** The connection must be in autocommit mode. Nothing is left behind in a session that others share. */
    static void requireOwnSession(Connection connection, DatabaseUrl url, Login login) throws SQLException {
        int backend = backendOf(connection);
        // A pooler announces a process id of its own making.
        if (backend != connection.unwrap(PGConnection.class).getBackendPID() && isShared(connection, backend, login)) {
            throw new WrongSetup("the pooler at " + url.hosts() + " is in transaction or statement mode, where"
                    + " dimload's locks protect nothing; use session mode (pool_mode = session), or connect to"
                    + " PostgreSQL directly");
        }
    }

    /** In session mode, a client keeps its server process, and no other client gets it meanwhile. */
    private static boolean isShared(Connection connection, int backend, Login login) throws SQLException {
        try (Connection other = login.open()) {
            other.setNetworkTimeout(Runnable::run, PATIENCE_MILLIS);
            for (int round = 0; round < ROUNDS; round++) {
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
}
