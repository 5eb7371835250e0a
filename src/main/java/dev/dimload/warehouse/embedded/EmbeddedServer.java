package dev.dimload.warehouse.embedded;

import dev.dimload.problem.Outage;
import dev.dimload.problem.OwnerOnly;
import dev.dimload.problem.Problem;
import dev.dimload.problem.Problems;
import java.io.IOException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A home's own PostgreSQL. The first to need it starts it, and the last to leave stops it. */
public final class EmbeddedServer {
    /** The advice that ends each message about an embedded server that cannot run here. */
    static final String ALTERNATIVE = "name a warehouse in DIMLOAD_DATABASE_URL";

    private static final Logger LOG = LoggerFactory.getLogger(EmbeddedServer.class);

    private final Path folder;
    private @Nullable ServerUsageLock usage;
    private boolean closed;

    /** {@code host} includes the port, and the database has the user's name. Its text leaves the password out. */
    public record Login(String host, String user, String password) {
        @Override
        public String toString() {
            return user + "@" + host;
        }
    }

    public EmbeddedServer(Path folder) {
        this.folder = folder;
    }

    /** Starts the server if it is not running, whether it never was or has died. */
    public synchronized Login ensureRunning() {
        if (closed) {
            throw new Outage("dimload is shutting down");
        }
        try {
            if (usage == null) {
                usage = ServerUsageLock.join(OwnerOnly.folder(folder).toRealPath());
            }
            Cluster cluster = new Cluster(usage.folder());
            return usage.exclusively(cluster::ensureRunning);
        } catch (IOException e) {
            throw Problems.explain(e);
        }
    }

    public String describe() {
        return "the embedded PostgreSQL in " + folder;
    }

    /** Stops the server, unless someone else in this process or another still uses it. */
    public synchronized void close() {
        closed = true;
        if (usage == null) {
            return;
        }
        // An interrupted thread cannot take a file lock, so the flag is cleared until the server has stopped.
        boolean interrupted = Thread.interrupted();
        try {
            usage.leave(new Cluster(usage.folder())::stop);
        } catch (IOException | Problem e) {
            LOG.warn(
                    "The embedded database may still be running: {}",
                    Problems.explain(e).getMessage());
        } finally {
            usage = null;
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }
}
