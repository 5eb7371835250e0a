package dev.dimload.warehouse;

import dev.dimload.problem.Outage;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * Reads a table and the journal on a thread of its own, while a load's connection is busy. It sees them as they were before
 * the load, which is right for a member that the load has yet to touch.
 */
public final class SecondConnection implements AutoCloseable {
    private final Session session;
    private final ExecutorService thread = Executors.newSingleThreadExecutor();

    private SecondConnection(Session session) {
        this.session = session;
    }

    /** Nothing where no connection or lock is to be had at once, as when the load has altered the table. */
    public static Optional<SecondConnection> open(Session first, Table table) {
        Session second = null;
        try {
            second = new Session(first.database());
            // Taken later, it could queue behind someone who waits for the load: a deadlock that PostgreSQL cannot see.
            second.update("lock table " + table.sql() + ", dimload.journal in access share mode nowait");
            return Optional.of(new SecondConnection(second));
        } catch (Outage busy) {
            if (second != null) {
                second.close();
            }
            return Optional.empty();
        }
    }

    /** Starts the work, and gives what waits for its result. */
    public <T> Supplier<T> read(Function<Session, T> work) {
        return CompletableFuture.supplyAsync(() -> work.apply(session), thread)::join;
    }

    /** The same for work with no result. */
    public Runnable start(Consumer<Session> work) {
        return CompletableFuture.runAsync(() -> work.accept(session), thread)::join;
    }

    @Override
    public void close() {
        thread.execute(session::close);
        thread.shutdown();
    }
}
