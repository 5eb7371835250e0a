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
    private static final Duration GLANCE = Duration.ofMillis(250);
    private static final Duration PATIENCE = Duration.ofSeconds(30);

    private final Supplier<Connection> sessions;
    private final AtomicReference<@Nullable Connection> first;
    private final HikariDataSource hikari;

    /** Takes over {@code first}, which saves a short command its second login. */
    Pool(Connection first, Supplier<Connection> sessions) {
        this.sessions = sessions;
        this.first = new AtomicReference<>(first);
        HikariConfig config = new HikariConfig();
        config.setPoolName("dimload");
        config.setDataSource(new SessionSource(this::nextSession));
        config.setAutoCommit(false);
        config.setMaximumPoolSize(SIZE);
        config.setMinimumIdle(0);
        config.setConnectionTimeout(GLANCE.toMillis());
        config.setInitializationFailTimeout(-1);
        config.setExceptionOverride(new Evictions());
        hikari = new HikariDataSource(config);
    }

    Connection take() throws SQLException {
        long deadline = System.nanoTime() + PATIENCE.toNanos();
        while (true) {
            try {
                return hikari.getConnection();
            } catch (SQLTransientConnectionException e) {
                if (e.getCause() != null) {
                    // The pool's last failure may be old. A try of our own throws today's reason, if there is one.
                    sessions.get().close();
                }
                if (System.nanoTime() - deadline > 0) {
                    throw new Outage("no database connection came free in " + PATIENCE.toSeconds() + " seconds", e);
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

    private Connection nextSession() {
        return Objects.requireNonNullElseGet(first.getAndSet(null), sessions);
    }

    /** Decides which errors cost connections. */
    private final class Evictions implements SQLExceptionOverride {
        @java.lang.Override
        public SQLExceptionOverride.Override adjudicate(SQLException failure) {
            if (Problems.needsNewSession(failure)) {
                // The idle ones are no better. One that is in use can still roll back, and goes when it is returned.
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
