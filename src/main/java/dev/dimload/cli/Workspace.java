package dev.dimload.cli;

import dev.dimload.problem.Outage;
import dev.dimload.problem.Problem;
import dev.dimload.route.Engine;
import dev.dimload.route.Loader;
import dev.dimload.warehouse.Session;
import dev.dimload.warehouse.server.Database;
import dev.dimload.warehouse.server.SqlProblems;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CountDownLatch;
import org.jspecify.annotations.Nullable;

/** A command's database and routes. They close in order when it ends, and also on Ctrl-C or SIGTERM. */
final class Workspace implements AutoCloseable {
    private final Loader loader;
    private final Thread hook = new Thread(this::stop, "stop");
    private final CountDownLatch stopped = new CountDownLatch(1);
    private @Nullable Engine engine;

    Workspace(Loader loader) {
        this.loader = loader;
        Runtime.getRuntime().addShutdownHook(hook);
    }

    Loader loader() {
        return loader;
    }

    /** Starts the routes, and meanwhile the first connection, which takes about as long. */
    synchronized Engine start(Engine.Mode mode) {
        CompletableFuture<Void> connected = CompletableFuture.runAsync(() -> new Session(loader.database()).close());
        Engine started = new Engine(loader, mode);
        engine = started;
        try {
            connected.join();
        } catch (CompletionException failure) {
            Problem problem = SqlProblems.explain(failure);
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
            try (Database database = loader.database()) {
                if (engine != null) {
                    engine.close();
                }
            } finally {
                stopped.countDown();
            }
        }
    }
}
