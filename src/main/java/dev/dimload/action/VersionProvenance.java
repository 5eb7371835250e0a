package dev.dimload.action;

import dev.dimload.dimension.table.DimensionTable;
import dev.dimload.history.JournalEntry;
import dev.dimload.history.Observation;
import dev.dimload.history.StoredMember;
import dev.dimload.history.Validity;
import dev.dimload.history.Version;
import dev.dimload.ledger.Ledger;
import dev.dimload.ledger.LoadRecord;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/** Finds the load behind the start or the end of one member's versions. */
final class VersionProvenance {
    private final Ledger ledger;
    private final Map<Long, Long> inserted = new HashMap<>();
    private final Map<Instant, Long> started = new HashMap<>();
    private final Map<Instant, Long> ended = new HashMap<>();
    private final Map<Long, Optional<LoadRecord>> loads = new HashMap<>();
    private final boolean exact;

    VersionProvenance(Ledger ledger, DimensionTable dimension, StoredMember member) {
        this.ledger = ledger;
        this.exact = dimension.system().rowTellsOrigin();
        Validity validity = dimension.rules().validity();
        if (member.origin() != null) {
            inserted.put(member.origin().id(), member.origin().arrival().load());
        }
        for (JournalEntry entry : member.entries()) {
            entry.traces().stream()
                    .filter(trace -> trace.prior() == null || trace.prior().inferred())
                    .forEach(trace -> inserted.put(trace.id(), entry.load()));
            for (Observation observation : entry.observed()) {
                (observation.isGone() ? ended : started)
                        .put(
                                validity.start(observation.at()),
                                observation.arrival().load());
                (observation.isGone() ? started : ended).remove(validity.start(observation.at()));
            }
        }
    }

    /** Where times are exact, the observation at a version's start tells best, since a late row can move that start. */
    Optional<LoadRecord> ofStart(Version row) {
        Optional<Long> byTime = Optional.ofNullable(row.period().from())
                .map(started::get)
                .filter(any -> !row.period().isEmpty());
        if (row.inferred() || row.id() == Version.NO_ID) {
            return byTime.filter(any -> !row.inferred()).flatMap(this::load);
        }
        return byTime.filter(any -> exact)
                .or(() -> Optional.ofNullable(inserted.get(row.id())))
                .flatMap(this::load);
    }

    Optional<LoadRecord> ofDeletion(Version row) {
        return Optional.ofNullable(row.period().to())
                .filter(any -> !row.period().isEmpty())
                .map(ended::get)
                .flatMap(this::load);
    }

    private Optional<LoadRecord> load(long id) {
        return loads.computeIfAbsent(id, ledger::find);
    }
}
