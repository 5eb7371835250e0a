package dev.dimload.dimension.load;

import com.carrotsearch.hppc.LongHashSet;
import com.carrotsearch.hppc.LongLongHashMap;
import dev.dimload.dimension.table.DimensionTable;
import dev.dimload.feed.Column;
import dev.dimload.history.Observation;
import dev.dimload.history.Plan;
import dev.dimload.ledger.Journal;
import dev.dimload.ledger.Micros;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Lets a large file's unchanged rows leave early, by their {@link CurrentDigests}. */
final class DigestMatcher {
    /** Probing a key costs about as much as scanning this many rows. */
    private static final int ROWS_A_PROBE = 6;

    private static final int SCAN_FROM_ROWS = 2000;

    private final Pass pass;
    private final boolean anyOptional;
    private @Nullable CurrentDigests digests;
    private @Nullable LongLongHashMap lastObserved;
    private LongHashSet hiddenFixed = new LongHashSet();
    private LongHashSet hiddenUntracked = new LongHashSet();

    DigestMatcher(Pass pass) {
        this.pass = pass;
        this.anyOptional = pass.dimension().read().stream().anyMatch(Column::optional);
    }

    void scanIfWorthIt(Chunk chunk, long expectedRows) {
        DimensionTable dimension = pass.dimension();
        List<MemberRows> members = chunk.members();
        if (digests != null
                || expectedRows < Math.max(SCAN_FROM_ROWS, dimension.table().estimatedRows() / ROWS_A_PROBE)
                || members.stream()
                                .filter(incoming -> incoming.rows().get(0).digest() != null)
                                .count()
                        <= members.size() / 2) {
            return;
        }
        Journal journal = pass.memory().journal();
        if (members.stream()
                        .filter(incoming -> !incoming.first().at().isAfter(pass.highWaterMark()))
                        .count()
                > members.size() / ROWS_A_PROBE) {
            lastObserved = journal.lastObserved(pass.epoch()).orElse(null);
        }
        digests = CurrentDigests.scan(pass.load().session(), dimension, pass.coverage(), lastObserved != null);
        if (dimension.rules().hidesValues()) {
            hiddenFixed = journal.withHiddenValues(Plan.HiddenValues.IN_FIXED, pass.epoch());
            hiddenUntracked = journal.withHiddenValues(Plan.HiddenValues.IN_UNTRACKED, pass.epoch());
        }
    }

    /** Null where the member must be looked up. */
    @Nullable
    Match match(MemberRows incoming) {
        RowDigest.Of digest = incoming.rows().get(0).digest();
        if (digests == null || digest == null) {
            return null;
        }
        int slot = digests.find(digest);
        if (slot == CurrentDigests.NONE || hiddenFixed.contains(incoming.member())) {
            return null;
        }
        Observation row = incoming.first();
        boolean plain = digests.sameUntracked(slot, digest) && !hiddenUntracked.contains(incoming.member());
        Plan.Sighted sighted = plain ? pass.seen().plain(row) : pass.seen().withUntracked(row);
        if (!row.at().isAfter(pass.highWaterMark())) {
            sighted = ofLateRow(incoming, digests.start(slot), sighted);
        }
        return sighted != null && pass.seen().admits(sighted) ? new Match.Same(digests.id(slot), sighted) : null;
    }

    void close() {
        if (digests != null) {
            digests.release();
            digests = null;
        }
    }

    /** The current row speaks for a late one only from its member's last stored observation on. */
    private Plan.@Nullable Sighted ofLateRow(MemberRows incoming, long currentSince, Plan.Sighted sighted) {
        if (lastObserved == null || !pass.coverage().absent().isEmpty()) {
            return null;
        }
        long last = Math.max(currentSince, lastObserved.getOrDefault(incoming.member(), Long.MIN_VALUE));
        long at = Micros.of(incoming.first().at());
        if (at != last) {
            return at > last ? sighted : null;
        }
        // It repeats that observation, unless it adds a untracked column's new value or a column that the other lacked.
        return sighted.untracked() != null || anyOptional ? null : pass.seen().ofFile();
    }
}
