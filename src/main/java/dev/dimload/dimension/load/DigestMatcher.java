package dev.dimload.dimension.load;

import static java.util.Objects.requireNonNull;

import com.carrotsearch.hppc.LongHashSet;
import com.carrotsearch.hppc.LongLongHashMap;
import dev.dimload.dimension.table.DimensionTable;
import dev.dimload.feed.Column;
import dev.dimload.history.Coverage;
import dev.dimload.history.Plan;
import dev.dimload.history.Values;
import dev.dimload.ledger.Journal;
import dev.dimload.ledger.Micros;
import dev.dimload.warehouse.KeyProbe;
import dev.dimload.warehouse.SecondConnection;
import dev.dimload.warehouse.Session;
import java.util.List;
import java.util.function.LongSupplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Lets a large file's unchanged rows leave early, by their {@link CurrentDigests}. */
final class DigestMatcher implements AutoCloseable {
    /** Probing a key costs about as much as scanning this many rows. */
    private static final int ROWS_A_PROBE = 6;

    private static final int SCAN_FROM_ROWS = 2000;
    private static final int SAMPLED_MEMBERS = 32;

    private final Session session;
    private final DimensionTable dimension;
    private final Journal journal;
    private final Coverage coverage;
    private final LoadTiming timing;
    private final UnchangedRecorder unchanged;
    private final LongSupplier expectedRows;
    private final boolean mayLackColumns;
    private long storedMembers = -1;
    private @Nullable CurrentDigests digests;
    private @Nullable LongLongHashMap lastObserved;
    private LongHashSet hiddenFixed = new LongHashSet();
    private LongHashSet hiddenUntracked = new LongHashSet();

    DigestMatcher(
            Session session,
            DimensionTable dimension,
            Journal journal,
            Coverage coverage,
            LoadTiming timing,
            UnchangedRecorder unchanged,
            LongSupplier expectedRows) {
        this.session = session;
        this.dimension = dimension;
        this.journal = journal;
        this.coverage = coverage;
        this.timing = timing;
        this.unchanged = unchanged;
        this.expectedRows = expectedRows;
        this.mayLackColumns = dimension.read().stream().anyMatch(Column::optional)
                || (dimension.rules().keepsChanges() && timing.rowsCarryTimes());
    }

    /** Scans the table, once, if the file is large enough beside it for that to pay. */
    void prepareFor(List<MemberRows> members, @Nullable SecondConnection second) {
        unchanged.prepareFor(members);

        Stream<MemberRows> digested =
                members.stream().filter(member -> member.rows().get(0).digest() != null);
        if (digests != null || digested.count() <= members.size() / 2 || !scanPays(members)) {
            return;
        }
        if (members.stream().filter(this::isLate).count() > members.size() / ROWS_A_PROBE) {
            lastObserved = journal.lastObserved(timing.epoch()).orElse(null);
        }
        digests = new CurrentDigests(dimension, coverage, lastObserved != null);
        digests.scan(session, second);
        readHidden(null);
    }

    /** Before {@link #matchRepeat}, for the members that it will be asked about. */
    void prepareRepeats(List<MemberRows> members) {
        if (digests == null) {
            readHidden(members.stream().mapToLong(MemberRows::member).toArray());
        }
    }

    /** The same as {@link #match}, for a row that was compared with its current version itself. */
    MemberLookup.@Nullable Same matchRepeat(MemberRows member, long id, boolean sameUntracked) {
        return same(id, sighting(member, sameUntracked));
    }

    /** Fills in the matches of the members that need not be looked up. */
    void match(List<MemberRows> members, MemberLookup.@Nullable Match[] matches) {
        int[] slots = digests == null ? new int[0] : digests.find(members);
        for (int i = 0; i < slots.length; i++) {
            matches[i] =
                    slots[i] == CurrentDigests.NONE ? null : match(members.get(i), requireNonNull(digests), slots[i]);
        }
    }

    private MemberLookup.@Nullable Same match(MemberRows member, CurrentDigests digests, int slot) {
        RowDigest.Of digest = requireNonNull(member.rows().get(0).digest());
        Plan.Sighted sighted = sighting(member, digests.sameUntracked(slot, digest));
        if (sighted != null && isLate(member)) {
            sighted = ofLateRow(member, digests.start(slot), sighted);
        }
        return same(digests.id(slot), sighted);
    }

    @Override
    public void close() {
        if (digests != null) {
            digests.release();
            digests = null;
        }
    }

    /** A probe reads all of a member's versions, so the file is weighed against the members, and not against the rows. */
    private boolean scanPays(List<MemberRows> members) {
        long expected = expectedRows.getAsLong();
        long rows = dimension.table().estimatedRows();
        if (expected < SCAN_FROM_ROWS
                || expected >= rows / ROWS_A_PROBE
                || !dimension.key().isIndexed()) {
            return expected >= Math.max(SCAN_FROM_ROWS, rows / ROWS_A_PROBE);
        }
        if (storedMembers < 0) {
            List<Values> keys = members.stream()
                    .limit(SAMPLED_MEMBERS)
                    .map(member -> member.first().values())
                    .toList();
            double versions = new KeyProbe(session, dimension.key(), List.of("1"), "true")
                    .find(keys).stream()
                            .mapToInt(found -> Math.max(found.size(), 1))
                            .average()
                            .orElse(1);
            storedMembers = (long) (rows / versions);
        }
        return expected >= storedMembers / ROWS_A_PROBE;
    }

    private void readHidden(long @Nullable [] members) {
        if (dimension.rules().hidesValues()) {
            hiddenFixed = journal.withHiddenValues(Plan.HiddenValues.IN_FIXED, timing.epoch(), members);
            hiddenUntracked = journal.withHiddenValues(Plan.HiddenValues.IN_UNTRACKED, timing.epoch(), members);
        }
    }

    /** Null where the member's last observation may differ from its row in a way that no sighting can tell. */
    private Plan.@Nullable Sighted sighting(MemberRows member, boolean sameUntracked) {
        if (hiddenFixed.contains(member.member())) {
            return null;
        }
        return sameUntracked && !hiddenUntracked.contains(member.member())
                ? unchanged.plain(member.first())
                : unchanged.withUntracked(member.first());
    }

    private MemberLookup.@Nullable Same same(long id, Plan.@Nullable Sighted sighted) {
        return sighted != null && unchanged.admits(sighted) ? new MemberLookup.Same(id, sighted) : null;
    }

    private boolean isLate(MemberRows member) {
        return !member.first().at().isAfter(timing.highWaterMark());
    }

    /**
     * A late row that equals the current version is unchanged only if nothing was observed of its member after it.
     * Otherwise the member may have had other values at the row's time, and its journal must decide.
     */
    private Plan.@Nullable Sighted ofLateRow(MemberRows member, long currentSince, Plan.Sighted sighted) {
        if (lastObserved == null || !coverage.absent().isEmpty()) {
            return null;
        }
        long last = Math.max(currentSince, lastObserved.getOrDefault(member.member(), Long.MIN_VALUE));
        long at = Micros.of(member.first().at());
        if (at != last) {
            return at > last ? sighted : null;
        }
        // It repeats that observation, unless it adds a new untracked value, or a column that the other lacked.
        return sighted.untracked() != null || mayLackColumns ? null : unchanged.ofFile();
    }
}
