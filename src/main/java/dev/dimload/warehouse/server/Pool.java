package dev.dimload.warehouse.server;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import com.zaxxer.hikari.SQLExceptionOverride;
import dev.dimload.problem.Outage;
import dev.dimload.problem.Problems;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLTransientConnectionException;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** HikariCP, made to report a database that is down at once, and yet to wait for one that is only busy. */
final class Pool implements AutoCloseable {
    private static final int SIZE = 32;
    private static final Duration ONE_WAIT = Duration.ofMillis(250);
    private static final Duration TOTAL_WAIT = Duration.ofSeconds(30);

    private final Supplier<Connection> connect;
    private final AtomicReference<@Nullable Connection> first;
    private final HikariDataSource hikari;

    /** Takes over {@code first}, which saves a short command its second login. */
    Pool(Connection first, Supplier<Connection> connect) {
        this.connect = connect;
        this.first = new AtomicReference<>(first);
        HikariConfig config = new HikariConfig();
        config.setPoolName("dimload");
        config.setDataSource(Connections.dataSource(this::nextConnection));
        config.setAutoCommit(false);
        config.setMaximumPoolSize(SIZE);
        config.setMinimumIdle(0);
        config.setConnectionTimeout(ONE_WAIT.toMillis());
        config.setInitializationFailTimeout(-1);
        config.setExceptionOverride(new Evictions());
        hikari = new HikariDataSource(config);
    }

    Connection take() throws SQLException {
        long deadline = System.nanoTime() + TOTAL_WAIT.toNanos();
        while (true) {
            try {
                return hikari.getConnection();
            } catch (SQLTransientConnectionException e) {
                if (e.getCause() != null) {
                    // HikariCP's last failure may be old. Connecting now throws if the database is still down.
                    connect.get().close();
                }
                if (System.nanoTime() - deadline > 0) {
                    throw new Outage("no database connection came free in " + TOTAL_WAIT.toSeconds() + " seconds", e);
                }
            } catch (SQLException e) {
                throw new Outage("stopped while waiting for a database connection", e);
            }
        }
    }

    void evict(Connection connection) {
        hikari.evictConnection(connection);
    }

    @Override
    public void close() {
        hikari.close();
    }

    private Connection nextConnection() {
        return Objects.requireNonNullElseGet(first.getAndSet(null), connect);
    }

    /** Decides after which errors the pool drops connections. */
    private final class Evictions implements SQLExceptionOverride {
        @java.lang.Override
        public SQLExceptionOverride.Override adjudicate(SQLException failure) {
            if (Problems.needsNewSession(failure)) {
                // The others are out of date too. Those in use are dropped on return, so they can still roll back.
                hikari.getHikariPoolMXBean().softEvictConnections();
                return SQLExceptionOverride.Override.DO_NOT_EVICT;
            }
            // HikariCP would close a sound connection for some states, and the rollback's error would hide this one.
            return Problems.leavesSessionSound(failure)
                    ? SQLExceptionOverride.Override.DO_NOT_EVICT
                    : SQLExceptionOverride.Override.CONTINUE_EVICT;
        }
    }
}
