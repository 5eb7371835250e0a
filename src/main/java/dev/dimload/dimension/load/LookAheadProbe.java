package dev.dimload.dimension.load;

import dev.dimload.dimension.table.DimensionTable;
import dev.dimload.dimension.table.VersionStore;
import dev.dimload.history.Values;
import dev.dimload.history.Version;
import dev.dimload.problem.Outage;
import dev.dimload.warehouse.Session;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Supplier;

/**
 * Reads members' rows on a second connection, while the load's own is busy writing. It sees the table as it was before
 * the load, which is right for a member that the load has yet to touch.
 */
final class LookAheadProbe implements AutoCloseable {
    private final Session session;
    private final VersionStore versions;
    private final ExecutorService thread = Executors.newSingleThreadExecutor();

    private LookAheadProbe(Session session, DimensionTable dimension) {
        this.session = session;
        this.versions = new VersionStore(session, dimension, note -> {});
    }

    /** Nothing where no connection or lock is to be had at once, as when the load has altered the table. */
    static Optional<LookAheadProbe> open(Session first, DimensionTable dimension) {
        Session second = null;
        try {
            second = first.another();
            // Taken later, it could queue behind someone who waits for the load: a deadlock that PostgreSQL cannot see.
            second.update("lock table " + dimension.table().sql() + " in access share mode nowait");
            return Optional.of(new LookAheadProbe(second, dimension));
        } catch (Outage busy) {
            if (second != null) {
                second.close();
            }
            return Optional.empty();
        }
    }

    Supplier<List<List<Version>>> firstFew(List<Values> keys) {
        return CompletableFuture.supplyAsync(() -> versions.soundOf(keys, VersionStore.Scope.FIRST_FEW), thread)::join;
    }

    @Override
    public void close() {
        thread.execute(session::close);
        thread.shutdown();
    }
}
