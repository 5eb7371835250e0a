package dev.dimload.dimension.load;

import static java.util.Objects.requireNonNull;

import com.carrotsearch.hppc.LongHashSet;
import dev.dimload.dimension.keys.LookupCheck;
import dev.dimload.dimension.table.DimensionTable;
import dev.dimload.dimension.table.ErasedMembers;
import dev.dimload.dimension.table.FormerKeyErasures;
import dev.dimload.feed.DimensionFeed;
import dev.dimload.feed.Effective;
import dev.dimload.feed.UnchangedMarkers;
import dev.dimload.history.Coverage;
import dev.dimload.history.Field;
import dev.dimload.history.Observation;
import dev.dimload.history.SnapshotParts;
import dev.dimload.history.Values;
import dev.dimload.ledger.FeedState;
import dev.dimload.load.BadRow;
import dev.dimload.load.CellReader;
import dev.dimload.load.Chunk;
import dev.dimload.load.ChunkReader;
import dev.dimload.load.RepeatedKeys;
import dev.dimload.source.LazyIterator;
import dev.dimload.source.Rows;
import dev.dimload.source.SourceRow;
import dev.dimload.value.CellText;
import dev.dimload.value.ColumnType;
import dev.dimload.warehouse.ServerValues;
import dev.dimload.warehouse.Session;
import java.math.BigInteger;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Types a source's rows as observations, and sets apart those of keys that come more than once. */
final class DimensionParser {
    /** A chunk's members, and the rows that must wait until all others of their key are read. */
    record Parsed(Chunk<MemberRows> members, List<MemberRows> repeated) {
        Stream<Values> keys() {
            return Stream.concat(members.rows().stream(), repeated.stream())
                    .map(member -> member.first().values());
        }
    }

    /** The members whose rows were rejected, and which a snapshot must therefore not retire. */
    static final class Shields {
        final Map<Long, Values> members = new HashMap<>();
        boolean everyone;
    }

    private final DimensionTable dimension;
    private final LoadTiming timing;
    private final Coverage coverage;
    private final List<CellReader> cells;
    private final @Nullable CellReader time;
    private final @Nullable CellReader sequence;
    private final @Nullable CellReader marker;
    private final UnchangedMarkers unchanged;
    private final ServerValues fromServer;
    private final ToLongFunction<Values> memberOf;
    private final RepeatedKeys repeatedKeys;
    private final @Nullable RowDigest digest;
    private final ErasedMembers erasedMembers;
    private final LookupCheck lookups;
    private final Shields shields = new Shields();
    private final LongHashSet parts = new LongHashSet();
    private @Nullable Instant latest;

    DimensionParser(
            Session session,
            DimensionTable dimension,
            LoadTiming timing,
            Coverage coverage,
            Rows rows,
            ToLongFunction<Values> memberOf,
            RepeatedKeys repeatedKeys,
            boolean tableHasRows,
            LookupCheck lookups) {
        this.lookups = lookups;
        this.dimension = dimension;
        this.timing = timing;
        this.coverage = coverage;
        this.memberOf = memberOf;
        this.erasedMembers =
                ErasedMembers.of(session, dimension, timing.arrival().load());
        new FormerKeyErasures(session, dimension.feed()).checkNone();
        this.repeatedKeys = repeatedKeys;
        this.cells = dimension.read().stream()
                .map(column -> CellReader.of(rows, column))
                .toList();
        String timeHeader = dimension.feed().effective().header();
        DimensionFeed.DeleteMarker delete = dimension.feed().delete();
        this.time = timeHeader == null ? null : CellReader.of(rows, timeHeader);
        String sequenceHeader = dimension.feed().effective().sequence();
        this.sequence = sequenceHeader == null ? null : CellReader.of(rows, sequenceHeader);
        this.unchanged = new UnchangedMarkers(dimension.feed().source().unchanged());
        this.marker = delete == null ? null : CellReader.of(rows, delete.header());
        this.fromServer = new ServerValues(session, dimension.slots().subList(0, cells.size()), coverage.absent());
        this.digest = tableHasRows && dimension.system().surrogate().isPresent()
                ? new RowDigest(dimension.rules(), coverage)
                : null;
    }

    /** Whether PostgreSQL must spell, fill or look up some values, which keeps the parsing on the load's own thread. */
    boolean needsServer() {
        return fromServer.areNeeded() || lookups.needsServer();
    }

    Iterator<Parsed> read(ChunkReader reader) {
        return needsServer()
                ? LazyIterator.mapping(reader.chunks(rows -> rows), this::parse)
                : reader.chunks(this::parse);
    }

    /** Complete once the last chunk has been taken. */
    Shields shields() {
        return shields;
    }

    /** The parts that the good rows name. Complete once the last chunk has been taken. */
    SnapshotParts parts() {
        return new SnapshotParts(dimension.rules().part(), parts.toArray());
    }

    /** The latest time of any row. Complete once the last chunk has been taken. */
    @Nullable
    Instant latest() {
        return latest;
    }

    private Parsed parse(List<SourceRow> source) {
        Parsed parsed = new Parsed(new Chunk<>(), new ArrayList<>());
        List<MemberRows.Row> good = new ArrayList<>(source.size());
        List<Values> shielded = new ArrayList<>();
        for (SourceRow row : source) {
            parsed.members().grow(row.cells());
            try {
                BadRow.checkShape(row);
                good.add(new MemberRows.Row(row.line(), observation(row), null));
            } catch (BadRow bad) {
                parsed.members().leftOut().add(bad.in(row, CellReader.show(keyCells(), row)));
                shield(row).ifPresent(shielded::add);
            }
        }
        // Before any key is hashed, since the server may spell two keys alike.
        if (fromServer.areNeeded()) {
            Stream<Values> all = Stream.concat(good.stream().map(MemberRows.Row::values), shielded.stream());
            fromServer.complete(all.map(Values::array).toList());
        }
        for (MemberRows.Row refused : refusedByLookups(good, parsed.members())) {
            if (timing.snapshot()) {
                shielded.add(refused.values());
            }
        }
        long[] members = good.stream()
                .mapToLong(row -> memberOf.applyAsLong(row.values()))
                .toArray();
        long[] comesAgainAt =
                repeatedKeys.meet(members, i -> members[i], i -> good.get(i).line());
        for (int i = 0; i < members.length; i++) {
            add(parsed, good.get(i), members[i], comesAgainAt[i] > 0);
        }
        shielded.forEach(key -> shields.members.put(memberOf.applyAsLong(key), key));
        return repeatedKeys.needsSecondPass() ? new Parsed(new Chunk<>(), List.of()) : parsed;
    }

    /** Takes them out of the good rows, and gives them. */
    private Set<MemberRows.Row> refusedByLookups(List<MemberRows.Row> good, Chunk<MemberRows> chunk) {
        if (lookups.isEmpty()) {
            return Set.of();
        }
        Set<MemberRows.Row> refused = new HashSet<>();
        lookups.badRows(good.stream().map(MemberRows.Row::observation).toList(), erasedMembers)
                .forEach((position, bad) -> {
                    MemberRows.Row row = good.get(position);
                    chunk.leftOut()
                            .add(bad.at(row.line(), dimension.rules().key().show(row.values())));
                    refused.add(row);
                });
        if (!refused.isEmpty()) {
            good.removeAll(refused);
        }
        return refused;
    }

    private void add(Parsed parsed, MemberRows.Row row, long member, boolean repeated) {
        Observation observation = row.observation();
        latest = FeedState.later(latest, observation.at());
        if (timing.snapshot() && namesPart(observation)) {
            parts.add(SnapshotParts.hash(dimension.rules().part(), observation.values()));
        }
        if (repeated) {
            parsed.repeated().add(new MemberRows(member, row));
        } else if (digest == null
                || observation.kind() != Observation.Presence.PRESENT
                || observation.needsEntry()
                || repeatedKeys.needsSecondPass()) {
            parsed.members().rows().add(new MemberRows(member, row));
        } else {
            MemberRows.Row digested = new MemberRows.Row(row.line(), observation, digest.of(row.values()));
            parsed.members().rows().add(new MemberRows(member, digested));
        }
    }

    /** A deletion has only its key, and a cell that is as before does not say which part it means. */
    private boolean namesPart(Observation row) {
        for (Field field : dimension.rules().part().fields()) {
            if (row.isGone()
                    ? field.slot() >= dimension.key().size()
                    : !row.coverage().carries(field.slot())) {
                return false;
            }
        }
        return true;
    }

    private Observation observation(SourceRow row) throws BadRow {
        @Nullable String[] slots = key(row);
        Instant at = time == null ? timing.fileTime() : time(row, time);
        BigInteger place = sequence == null ? null : sequence(row, sequence);
        if (isDeletion(row)) {
            return new Observation(
                    at, Observation.Presence.DELETED, new Values(slots), Coverage.WHOLE, timing.arrival(), place);
        }
        ErasedMembers.Erased erased = erasedMembers.find(new Values(slots));
        Map<Integer, @Nullable String> blanks =
                erased == null ? Map.of() : erased.blanking().blanks();
        List<Integer> asBefore = new ArrayList<>(0);
        for (int slot = dimension.key().size(); slot < slots.length; slot++) {
            if (erased != null && blanks.containsKey(slot)) {
                // An erased cell is not even read, so that no message can quote it.
                slots[slot] = blanks.get(slot);
            } else if (unchanged.matches(cells.get(slot).raw(row))) {
                asBefore.add(slot);
            } else {
                slots[slot] = cells.get(slot).value(row, dimension.slots().get(slot));
            }
        }
        Observation.Presence presence = erased != null && erased.starts().contains(at)
                ? Observation.Presence.ERASED_CHANGE
                : Observation.Presence.PRESENT;
        return new Observation(at, presence, new Values(slots), coverage.without(asBefore), timing.arrival(), place);
    }

    private @Nullable String[] key(SourceRow row) throws BadRow {
        @Nullable String[] slots = new String[cells.size()];
        for (Field part : dimension.rules().key().fields()) {
            refuseAsBefore(row, cells.get(part.slot()));
            slots[part.slot()] = cells.get(part.slot()).keyPart(row, part.type());
        }
        return slots;
    }

    private Instant time(SourceRow row, CellReader cell) throws BadRow {
        refuseAsBefore(row, cell);
        Effective.Unit unit = dimension.feed().effective().unit();
        Instant at = unit == null ? cell.instant(row) : cell.read(row, unit::read);
        if (at == null) {
            throw cell.bad(row, null, "is empty, but it is the row's effective time; give it a value");
        }
        if (at.isAfter(timing.latestAllowed())) {
            String reason = "is more than a day ahead; mend it, or load the row when its day has come";
            throw cell.bad(row, cell.raw(row), reason);
        }
        return at;
    }

    private BigInteger sequence(SourceRow row, CellReader cell) throws BadRow {
        refuseAsBefore(row, cell);
        BigInteger place = cell.sequence(row);
        if (place == null) {
            throw cell.bad(row, null, "is empty, but it is the row's sequence; give it a value");
        }
        return place;
    }

    /** An empty cell is left to the message for that. */
    private void refuseAsBefore(SourceRow row, CellReader cell) throws BadRow {
        String raw = cell.raw(row);
        if (unchanged.matches(raw) && !CellText.isBlank(raw)) {
            throw cell.bad(row, raw, "means \"as before\", which a key, time or sequence cannot be; give it a value");
        }
    }

    private boolean isDeletion(SourceRow row) throws BadRow {
        String value = marker == null ? null : marker.value(row, ColumnType.TEXT);
        return value != null
                && requireNonNull(dimension.feed().delete()).values().stream().anyMatch(value::equalsIgnoreCase);
    }

    /** The key that a bad row keeps a snapshot from retiring. */
    private Optional<Values> shield(SourceRow row) {
        try {
            return timing.snapshot() ? Optional.of(new Values(key(row))) : Optional.empty();
        } catch (BadRow unreadable) {
            // A row with no key at all speaks of no member. Any other might be anyone's.
            shields.everyone |= keyCells().stream()
                    .anyMatch(cell -> cell.raw(row) == null ? row.problem() != null : !CellText.isBlank(cell.raw(row)));
            return Optional.empty();
        }
    }

    private List<CellReader> keyCells() {
        return cells.subList(0, dimension.key().size());
    }
}
