package dev.dimload.warehouse.server;

import dev.dimload.problem.Outage;
import dev.dimload.problem.Problem;
import dev.dimload.problem.Problems;
import dev.dimload.warehouse.embedded.Cluster;
import dev.dimload.warehouse.embedded.ServerUsageLock;
import java.io.IOException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A home's own PostgreSQL. The first to need it starts it, and the last to leave stops it. */
final class EmbeddedServer implements Server {
    private static final Logger LOG = LoggerFactory.getLogger(EmbeddedServer.class);

    private final Path folder;
    private @Nullable ServerUsageLock attendance;
    private boolean left;

    EmbeddedServer(Path folder) {
        this.folder = folder;
    }

    /** Starts the server if it is not running, whether it never was or has died. */
    @Override
    public synchronized DatabaseUrl address() {
        if (left) {
            throw new Outage("dimload is shutting down");
        }
        try {
            if (attendance == null) {
                attendance = ServerUsageLock.join(OwnerOnly.folder(folder).toRealPath());
            }
            Cluster cluster = new Cluster(attendance.folder());
            return attendance.inTurn(cluster::ensureRunning);
        } catch (IOException e) {
            throw Problems.explain(e);
        }
    }

    @Override
    public String describe() {
        return "the embedded PostgreSQL in " + folder;
    }

    @Override
    public String clientUrl() {
        return address().forClientsWithPassword();
    }

    @Override
    public synchronized void leave() {
        left = true;
        if (attendance == null) {
            return;
        }
        // A thread that was interrupted to make it stop could take no file lock.
        boolean interrupted = Thread.interrupted();
        try {
            attendance.leave(new Cluster(attendance.folder())::stop);
        } catch (IOException | Problem e) {
            LOG.warn(
                    "The embedded database may still be running: {}",
                    Problems.explain(e).getMessage());
        } finally {
            attendance = null;
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }
}
