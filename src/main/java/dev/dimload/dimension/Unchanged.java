package dev.dimload.dimension;

import com.carrotsearch.hppc.LongHashSet;
import dev.dimload.history.Plan;
import org.jspecify.annotations.Nullable;

/** Lets a large file's unchanged rows leave early, by their {@link CurrentDigests}. */
final class Unchanged {
    /** Probing a key costs about as much as scanning this many rows. */
    private static final int ROWS_A_PROBE = 6;

    private static final int SCAN_FROM_ROWS = 2000;

    private final Pass pass;
    private @Nullable CurrentDigests digests;
    private LongHashSet strayFixed = new LongHashSet();
    private LongHashSet strayRiders = new LongHashSet();

    Unchanged(Pass pass) {
        this.pass = pass;
    }

    void scanIfWorthIt(Chunk chunk, long expectedRows) {
        DimensionTable dimension = pass.dimension();
        if (digests != null
                || expectedRows < Math.max(SCAN_FROM_ROWS, dimension.table().estimatedRows() / ROWS_A_PROBE)) {
            return;
        }
        if (chunk.members().stream()
                        .filter(incoming -> digestOf(incoming) != null)
                        .count()
                > chunk.members().size() / 2) {
            digests = CurrentDigests.scan(pass.load().session(), dimension, pass.coverage());
            if (dimension.rules().hidesValues()) {
                strayFixed = pass.memory().journal().straying(Plan.Strays.IN_FIXED, pass.epoch());
                strayRiders = pass.memory().journal().straying(Plan.Strays.IN_RIDERS, pass.epoch());
            }
        }
    }

    /** Null where the member must be looked up. */
    @Nullable
    Match match(Incoming incoming) {
        Digest.Of digest = digests == null ? null : digestOf(incoming);
        if (digests == null || digest == null) {
            return null;
        }
        int slot = digests.find(digest);
        if (slot == CurrentDigests.NONE || strayFixed.contains(incoming.member())) {
            return null;
        }
        boolean plain = digests.sameRiders(slot, digest) && !strayRiders.contains(incoming.member());
        Plan.Sighted sighted =
                plain ? pass.seen().plain(incoming.first()) : pass.seen().withRiders(incoming.first());
        return pass.seen().admits(sighted) ? new Match.Same(digests.id(slot), sighted) : null;
    }

    void close() {
        if (digests != null) {
            digests.release();
            digests = null;
        }
    }

    /** The current row says nothing about a late one. */
    private Digest.@Nullable Of digestOf(Incoming incoming) {
        return incoming.first().at().isAfter(pass.horizon())
                ? incoming.rows().get(0).digest()
                : null;
    }
}
