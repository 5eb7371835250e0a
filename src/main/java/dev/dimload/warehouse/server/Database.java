package dev.dimload.warehouse.server;

import dev.dimload.problem.Outage;
import dev.dimload.problem.Problem;
import dev.dimload.problem.Problems;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Map;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** The warehouse of a home. Nothing is started or contacted until the first connection is asked for. */
public final class Database implements AutoCloseable {

    private final Server server;
    private final Schema schema;
    private final Map<String, String> env;
    private volatile @Nullable Pool pool;
    private volatile boolean migrated;
    private volatile boolean closed;

    /** Brings dimload's own tables up to date. It is given the first connection, in autocommit mode. */
    public interface Schema {
        void migrate(Connection first, DataSource more) throws SQLException;
    }

    private Database(Server server, Map<String, String> env, Schema schema) {
        this.schema = schema;
        this.server = server;
        this.env = env;
    }

    public static Database open(Path home, Map<String, String> env, Schema schema) {
        Connections.silenceDriver();
        return new Database(Server.of(home, env), env, schema);
    }

    /** A pooled connection, with autocommit off. */
    public Connection connection() {
        requireOpen();
        try {
            return pool().take();
        } catch (SQLException e) {
            throw Problems.explain(e);
        }
    }

    /** A connection outside the pool, with the same settings: autocommit is off here too. */
    public Connection unpooled() {
        Connection connection = connectAndMigrate();
        try {
            connection.setAutoCommit(false);
            return connection;
        } catch (SQLException e) {
            throw closeAndExplain(connection, e);
        }
    }

    /** A connection to the PostgreSQL of a {@code source.url}, in a transaction whose settings are pinned. */
    public Connection connectToSource(String url) throws SQLException {
        return Connections.openSource(DatabaseUrl.parse(url, LibpqEnvironment.forSources(env)));
    }

    /** Ends a pooled connection's session, and with it its locks. Call it instead of, or before, closing. */
    public void discard(Connection connection) {
        Pool current = pool;
        if (current != null) {
            current.evict(connection);
        }
    }

    /** Names the database, without a password. */
    public String describe() {
        return server.describe();
    }

    /** A URL for psql and the like. Only the embedded server's holds a password, and asking for it starts that server. */
    public String clientUrl() {
        requireOpen();
        return server.clientUrl();
    }

    public boolean embedded() {
        return server instanceof Server.Embedded;
    }

    /** Closes the pool, and stops the embedded server unless another process is using it. */
    @Override
    public void close() {
        closed = true;
        Pool current = pool;
        if (current != null) {
            current.close();
        }
        server.close();
    }

    private Pool pool() throws SQLException {
        Pool current = pool;
        // Connecting outside the monitor keeps callers from queueing behind each other's time-outs.
        return current != null ? current : createPool(connectAndMigrate());
    }

    private synchronized Pool createPool(Connection first) throws SQLException {
        Pool current = pool;
        if (current == null) {
            current = new Pool(first, this::connect);
            pool = current;
        } else {
            first.close();
        }
        return current;
    }

    private Connection connectAndMigrate() {
        Connection connection = connect();
        if (!migrated) {
            try {
                server.rememberUse();
                schema.migrate(connection, Connections.dataSource(this::connect));
                migrated = true;
            } catch (SQLException | RuntimeException e) {
                throw closeAndExplain(connection, e);
            }
        }
        return connection;
    }

    private Connection connect() {
        requireOpen();
        return Connections.open(server.address());
    }

    private void requireOpen() {
        if (closed) {
            throw new Outage("dimload is shutting down");
        }
    }

    private static Problem closeAndExplain(Connection connection, Exception failure) {
        try {
            connection.close();
        } catch (SQLException e) {
            failure.addSuppressed(e);
        }
        return Problems.explain(failure);
    }
}
