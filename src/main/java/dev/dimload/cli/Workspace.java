package dev.dimload.cli;

import dev.dimload.feed.file.Feeds;
import dev.dimload.inbox.Inboxes;
import dev.dimload.load.LoadListener;
import dev.dimload.problem.Outage;
import dev.dimload.problem.Problem;
import dev.dimload.problem.Problems;
import dev.dimload.service.Engine;
import dev.dimload.warehouse.Session;
import dev.dimload.warehouse.server.Database;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CountDownLatch;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A command's database and routes. They close in order when it ends, and also on Ctrl-C or SIGTERM. */
public final class Workspace implements AutoCloseable {
    private final Path home;
    private final Database database;
    private final Thread hook = new Thread(this::stop, "stop");
    private final CountDownLatch stopped = new CountDownLatch(1);
    private final Inboxes inboxes;
    private @Nullable Engine engine;

    Workspace(Path home, Database database) {
        this.home = home;
        this.database = database;
        this.inboxes = new Inboxes(home, database);
        Runtime.getRuntime().addShutdownHook(hook);
    }

    Database database() {
        return database;
    }

    public Path home() {
        return home;
    }

    public Inboxes inboxes() {
        return inboxes;
    }

    /** Runs work that changes nothing. */
    public <T> T read(Function<Session, T> work) {
        return Session.read(database, work);
    }

    /** Starts the routes, and meanwhile the first connection, which takes about as long. */
    public synchronized Engine start(Feeds feeds, Engine.Mode mode, LoadListener listener) {
        CompletableFuture<Void> connected = CompletableFuture.runAsync(() -> new Session(database).close());
        Engine started = Engine.start(home, database, feeds, mode, listener);
        engine = started;
        try {
            connected.join();
        } catch (CompletionException failure) {
            Problem problem = Problems.explain(failure);
            // A service outlasts an outage, and its polls say that they wait.
            if (mode != Engine.Mode.SERVICE || !(problem instanceof Outage)) {
                throw problem;
            }
        }
        return started;
    }

    /** Returns when the process is told to end, or the thread is interrupted. */
    void awaitStop() {
        try {
            stopped.await();
        } catch (InterruptedException e) {
            // The flag stays clear, since closing has its own waiting to do.
        }
    }

    @Override
    public void close() {
        stop();
        try {
            Runtime.getRuntime().removeShutdownHook(hook);
        } catch (IllegalStateException ending) {
            // The hook is running, and finds nothing left to do.
        }
    }

    private synchronized void stop() {
        if (stopped.getCount() > 0) {
            try (database) {
                if (engine != null) {
                    engine.close();
                }
            } finally {
                stopped.countDown();
            }
        }
    }
}
