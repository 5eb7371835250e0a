package dev.dimload.dimension.table;

import dev.dimload.history.JournalEntry;
import dev.dimload.history.StoredMember;
import dev.dimload.history.Values;
import dev.dimload.history.Version;
import dev.dimload.ledger.CreatedKeys;
import dev.dimload.ledger.EarlierLoads;
import dev.dimload.ledger.Journal;
import dev.dimload.ledger.SightingStore;
import dev.dimload.warehouse.SecondConnection;
import dev.dimload.warehouse.Session;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The parts of the ledger that hold one dimension's history, from the epoch on. */
public final class DimensionJournal {
    private static final int ALL_ORIGINS_FROM_MEMBERS = 500;

    private final Journal journal;
    private final CreatedKeys created;
    private final SightingStore sightings;
    private @Nullable Function<Long, Optional<StoredMember.Creation>> allOrigins;

    public DimensionJournal(Session session, DimensionTable dimension) {
        EarlierLoads loads = dimension.earlierLoads(session);
        String feed = dimension.feed().name();
        journal = new Journal(session, feed, loads);
        created = new CreatedKeys(session, feed, loads);
        sightings = new SightingStore(session, feed, loads);
    }

    public Journal journal() {
        return journal;
    }

    public CreatedKeys created() {
        return created;
    }

    public SightingStore sightings() {
        return sightings;
    }

    /** Adds to each member's rows what the loads since the epoch remember of it. */
    public List<StoredMember> recall(List<Values> keys, List<List<Version>> rows, long epoch) {
        return recall(keys, rows, epoch, null);
    }

    /** The same, with the entries read through a second connection if there is one. */
    public List<StoredMember> recall(
            List<Values> keys, List<List<Version>> rows, long epoch, @Nullable SecondConnection second) {
        List<List<Journal.Line>> lines = journal.recall(keys, epoch, second);
        Function<Long, Optional<StoredMember.Creation>> origins = origins(rows, epoch);
        List<Instant> lastSealed = journal.lastObservedBefore(keys, epoch);
        List<StoredMember> members = new ArrayList<>(keys.size());
        for (int i = 0; i < keys.size(); i++) {
            List<Long> numbers = new ArrayList<>(2);
            StoredMember.Creation origin = null;
            for (Version row : rows.get(i)) {
                if (row.id() != Version.NO_ID) {
                    numbers.add(row.id());
                    origin = origins.apply(row.id()).orElse(origin);
                }
            }
            List<JournalEntry> entries = new ArrayList<>(lines.get(i).size());
            boolean keyless = numbers.isEmpty() && !rows.get(i).isEmpty();
            for (Journal.Line line : lines.get(i)) {
                entries.add(line.entry());
                if (keyless && line.line() > 0) {
                    numbers.add(line.number());
                }
            }
            members.add(new StoredMember(rows.get(i), entries, numbers, origin, epoch, lastSealed.get(i)));
        }
        return members;
    }

    /** The keys of a large batch are spread over the whole table, and more such batches follow, so all are read once. */
    private Function<Long, Optional<StoredMember.Creation>> origins(List<List<Version>> rows, long epoch) {
        if (allOrigins == null && rows.size() >= ALL_ORIGINS_FROM_MEMBERS) {
            allOrigins = created.origins(Long.MIN_VALUE, Long.MAX_VALUE, epoch);
        }
        if (allOrigins != null) {
            return allOrigins;
        }
        LongSummaryStatistics ids =
                rows.stream().flatMap(List::stream).mapToLong(Version::id).summaryStatistics();
        return created.origins(ids.getMin(), ids.getMax(), epoch);
    }
}
