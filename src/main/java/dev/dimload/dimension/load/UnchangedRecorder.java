package dev.dimload.dimension.load;

import static java.util.Objects.requireNonNull;

import dev.dimload.dimension.table.DimensionTable;
import dev.dimload.history.Observation;
import dev.dimload.history.Plan;
import dev.dimload.history.Rules;
import dev.dimload.history.Scd;
import dev.dimload.ledger.SightingStore;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.roaringbitmap.longlong.Roaring64NavigableMap;

/**
 * The members that this load finds unchanged, gathered into sightings. A sighting pays off where many rows share their
 * time and untracked columns; an unchanged row that shares them with few goes to the journal.
 */
final class UnchangedRecorder {
    private static final int FEWEST_ROWS = 100;
    private static final int MOST_SIGHTINGS = 256;

    private final Rules rules;
    private final LoadTiming timing;
    private final boolean sharesUntracked;
    private final Plan.Sighted ofFile;
    private final Roaring64NavigableMap membersOfFile = new Roaring64NavigableMap();
    private final Map<Plan.Sighted, Roaring64NavigableMap> sightings = new HashMap<>();

    UnchangedRecorder(DimensionTable dimension, LoadTiming timing) {
        this.rules = dimension.rules();
        // A change that lacks an untracked value takes it from the journal, so it cannot be left to a sighting.
        boolean mayLack = dimension.feed().hasPartialRows()
                || dimension.read().stream().anyMatch(column -> column.scd() == Scd.NONE && column.optional());
        this.sharesUntracked = rules.hasUntracked() && !(rules.keepsChanges() && mayLack);
        this.timing = timing;
        this.ofFile = new Plan.Sighted(timing.rowsCarryTimes() ? null : timing.fileTime(), null);
        sightings.put(ofFile, membersOfFile);
    }

    /** Opens the sightings that many of a chunk's rows could share. */
    void prepareFor(List<MemberRows> members) {
        if (!timing.rowsCarryTimes() && !sharesUntracked) {
            return;
        }
        Map<Plan.Sighted, Integer> shares = new HashMap<>();
        for (MemberRows incoming : members) {
            shares.merge(plain(incoming.first()), 1, Integer::sum);
            if (sharesUntracked) {
                shares.merge(withUntracked(incoming.first()), 1, Integer::sum);
            }
        }
        shares.forEach((sighted, rows) -> {
            boolean wholeFile = !timing.rowsCarryTimes() && rows == members.size();
            if ((rows >= FEWEST_ROWS || wholeFile) && sightings.size() < MOST_SIGHTINGS) {
                sightings.computeIfAbsent(sighted, any -> new Roaring64NavigableMap());
            }
        });
    }

    /** At the file's time, or where rows carry their own, at that of each member's last observation. */
    Plan.Sighted ofFile() {
        return ofFile;
    }

    Plan.Sighted plain(Observation row) {
        return timing.rowsCarryTimes() ? new Plan.Sighted(row.at(), null) : ofFile;
    }

    Plan.Sighted withUntracked(Observation row) {
        return new Plan.Sighted(row.at(), rules.untracked(row.values()));
    }

    boolean admits(Plan.Sighted sighted) {
        return sighted.equals(ofFile) || sightings.containsKey(sighted);
    }

    void add(List<Plan.Sighted> all, long number) {
        for (int i = 0; i < all.size(); i++) {
            (all.get(i).equals(ofFile) ? membersOfFile : requireNonNull(sightings.get(all.get(i)))).addLong(number);
        }
    }

    /** {@code listsEveryone} where the load is stored as a snapshot of the whole dimension, which needs no bits. */
    void store(SightingStore store, boolean listsEveryone) {
        if (listsEveryone && !timing.rowsCarryTimes()) {
            sightings.remove(ofFile);
        }
        sightings.forEach((sighted, members) -> {
            if (!members.isEmpty()) {
                store.insert(timing.arrival().load(), sighted, members);
            }
        });
    }
}
