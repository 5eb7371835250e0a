package dev.dimload.action.status;

import static java.util.stream.Collectors.toSet;

import dev.dimload.dimension.keys.TrackedDimension;
import dev.dimload.dimension.table.DimensionJournal;
import dev.dimload.dimension.table.DimensionTable;
import dev.dimload.dimension.table.VersionStore;
import dev.dimload.feed.DimensionFeed;
import dev.dimload.history.Field;
import dev.dimload.history.JournalEntry;
import dev.dimload.history.Observation;
import dev.dimload.history.Overwrite;
import dev.dimload.history.Rules.Validity;
import dev.dimload.history.StoredMember;
import dev.dimload.history.Values;
import dev.dimload.history.Version;
import dev.dimload.ledger.Ledger;
import dev.dimload.ledger.LoadRecord;
import dev.dimload.problem.WrongSetup;
import dev.dimload.warehouse.Session;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One member's versions for people to read, the oldest first.
 *
 * @param columns the names of each version's values
 * @param overwrites the changes that left no version, the oldest first
 */
public record MemberHistory(List<String> columns, List<ShownVersion> versions, List<ShownOverwrite> overwrites) {
    public static final MemberHistory NONE = new MemberHistory(List.of(), List.of(), List.of());

    /** A change of a Type 1 or Type 3 value, and the load that brought it. */
    public record ShownOverwrite(Overwrite change, LoadRecord madeBy) {}

    /**
     * One version.
     *
     * @param changed the columns in which it differs from the version before
     * @param madeBy the load whose row started it; null for one that dimload found, and for a placeholder
     * @param endedBy the load that deleted the member at its end
     */
    public record ShownVersion(
            Version version,
            List<@Nullable String> values,
            Set<String> changed,
            @Nullable LoadRecord madeBy,
            @Nullable LoadRecord endedBy) {

        public boolean isValidAt(Instant time) {
            return !time.isBefore(version.period().start())
                    && time.isBefore(version.period().end());
        }
    }

    /** The key's parts are read as a file's cells are. No versions where the table or the member is missing. */
    public static MemberHistory of(Session session, DimensionFeed feed, List<String> key) {
        if (key.size() != feed.key().size()) {
            throw new WrongSetup("the key of " + feed.name() + " has "
                    + feed.key().size() + " part(s): " + String.join(", ", feed.key()));
        }
        return TrackedDimension.follow(session, feed)
                .table()
                .map(dimension -> read(session, dimension, dimension.typedKey(session, key)))
                .orElse(NONE);
    }

    private static MemberHistory read(Session session, DimensionTable dimension, Values key) {

        List<List<Version>> rows = new VersionStore(session, dimension, note -> {}).of(List.of(key));
        StoredMember member = new DimensionJournal(session, dimension)
                .recall(List.of(key), rows, 0)
                .get(0);
        List<Field> fields = dimension.rules().fields().stream()
                .sorted(Comparator.comparing(field ->
                        dimension.table().columns().indexOf(dimension.slots().get(field.slot()))))
                .toList();
        VersionProvenance provenance = new VersionProvenance(new Ledger(session), dimension, member);
        List<ShownVersion> versions = new ArrayList<>();
        Version before = null;
        for (Version row : member.rows().stream().sorted(Version.IN_TIME).toList()) {
            Values earlier = before == null ? row.values() : before.values();
            List<@Nullable String> values = new ArrayList<>();
            fields.forEach(field -> values.add(row.values().get(field.slot())));
            Stream<Field> changed = fields.stream().filter(field -> !field.same(earlier, row.values()));
            Set<String> names = changed.map(Field::name).collect(toSet());
            versions.add(new ShownVersion(
                    row,
                    values,
                    names,
                    provenance.ofStart(row).orElse(null),
                    provenance.ofDeletion(row).orElse(null)));
            before = row.isEmpty() ? before : row;
        }
        List<ShownOverwrite> overwrites = Overwrite.of(dimension.rules(), member).stream()
                .flatMap(
                        change -> provenance.load(change.load()).map(load -> new ShownOverwrite(change, load)).stream())
                .toList();
        return new MemberHistory(fields.stream().map(Field::name).toList(), versions, overwrites);
    }

    /** Finds the load behind the start or the end of one member's versions. */
    static final class VersionProvenance {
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
                entry.undoRecords().stream()
                        .filter(undoRecord ->
                                undoRecord.prior() == null || undoRecord.prior().inferred())
                        .forEach(undoRecord -> inserted.put(undoRecord.id(), entry.load()));
                for (Observation observation : entry.observed()) {
                    long load = observation.arrival().load();
                    (observation.isGone() ? ended : started).put(validity.start(observation.at()), load);
                    (observation.isGone() ? started : ended).remove(validity.start(observation.at()));
                }
            }
        }

        /** Where times are exact, the observation at a version's start tells best, since a late row can move that start. */
        Optional<LoadRecord> ofStart(Version row) {
            Optional<Long> byTime =
                    Optional.ofNullable(row.period().from()).map(started::get).filter(any -> !row.isEmpty());
            if (row.inferred() || row.id() == Version.NO_ID) {
                return byTime.filter(any -> !row.inferred()).flatMap(this::load);
            }
            return byTime.filter(any -> exact)
                    .or(() -> Optional.ofNullable(inserted.get(row.id())))
                    .flatMap(this::load);
        }

        Optional<LoadRecord> ofDeletion(Version row) {
            return Optional.ofNullable(row.period().to())
                    .filter(any -> !row.isEmpty())
                    .map(ended::get)
                    .flatMap(this::load);
        }

        Optional<LoadRecord> load(long id) {
            return loads.computeIfAbsent(id, ledger::find);
        }
    }
}
