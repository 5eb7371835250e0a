package dev.dimload.dimension.load;

import static java.util.Objects.requireNonNull;

import dev.dimload.dimension.table.DimensionTable;
import dev.dimload.feed.DimensionFeed;
import dev.dimload.history.Coverage;
import dev.dimload.history.Field;
import dev.dimload.history.Observation;
import dev.dimload.history.Values;
import dev.dimload.ledger.FeedState;
import dev.dimload.load.BadCell;
import dev.dimload.load.CellReader;
import dev.dimload.load.ChunkReader;
import dev.dimload.load.KeyHashes;
import dev.dimload.load.Rejection;
import dev.dimload.source.ExpectedHeader;
import dev.dimload.source.Rows;
import dev.dimload.source.SourceRow;
import dev.dimload.value.ColumnType;
import dev.dimload.value.Texts;
import dev.dimload.warehouse.ServerValues;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Types a source's rows, and notices keys that come twice. Each member must be handled once, with all its rows. So the
 * first repeat spoils the pass: the rest is read only to flag its repeats, and the next pass sets those keys aside.
 */
public final class DimensionParser {
    private final DimensionTable dimension;
    private final LoadTiming timing;
    private final List<CellReader> cells;
    private final @Nullable CellReader time;
    private final @Nullable CellReader marker;
    private final ServerValues fromServer;
    private final ToLongFunction<Values> memberOf;
    private final KeyHashes flagged;
    private final KeyHashes listed = new KeyHashes();
    private final Shields shields = new Shields();
    private final Coverage coverage;
    private final @Nullable RowDigest digest;
    private volatile boolean spoiled;
    private @Nullable Instant latest;

    /** The members whose rows were rejected, and which a snapshot must therefore not retire. */
    static final class Shields {
        final Map<Long, Values> members = new HashMap<>();
        boolean everyone;
    }

    DimensionParser(
            DimensionTable dimension,
            LoadTiming timing,
            Rows rows,
            ServerValues fromServer,
            ToLongFunction<Values> memberOf,
            KeyHashes flagged,
            Coverage coverage,
            boolean digests) {
        this.dimension = dimension;
        this.timing = timing;
        this.fromServer = fromServer;
        this.memberOf = memberOf;
        this.flagged = flagged;
        this.coverage = coverage;
        this.cells = dimension.read().stream()
                .map(column -> CellReader.of(rows, column.name(), CellReader.wanted(column)))
                .toList();
        String timeHeader = dimension.feed().effective().header();
        DimensionFeed.DeleteMarker delete = dimension.feed().delete();
        this.time = timeHeader == null ? null : CellReader.of(rows, timeHeader, CellReader.wanted(timeHeader));
        this.marker = delete == null ? null : CellReader.of(rows, delete.header(), CellReader.wanted(delete.header()));
        this.digest = digests ? new RowDigest(dimension.rules(), coverage) : null;
    }

    public static List<ExpectedHeader> wanted(DimensionFeed feed) {
        Stream<String> extra = Stream.of(
                        feed.effective().header(),
                        feed.delete() == null ? null : feed.delete().header())
                .filter(Objects::nonNull);
        return Stream.concat(feed.columns().stream().map(CellReader::wanted), extra.map(CellReader::wanted))
                .toList();
    }

    Chunk parse(List<SourceRow> source) {
        Chunk chunk = new Chunk();
        List<Row> good = new ArrayList<>(source.size());
        List<Values> shielded = new ArrayList<>();
        for (SourceRow row : source) {
            chunk.grow(ChunkReader.memoryOf(row.cells()));
            try {
                if (row.problem() == null) {
                    good.add(new Row(row.line(), observation(row), null));
                } else {
                    reject(chunk, row, Rejection.ofRow(row.line(), shownKey(row), row.problem()))
                            .ifPresent(shielded::add);
                }
            } catch (BadCell bad) {
                reject(chunk, row, bad.in(row, shownKey(row))).ifPresent(shielded::add);
            }
        }
        // Before any key is hashed, since the server may spell two keys alike.
        if (fromServer.areNeeded()) {
            fromServer.complete(
                    Stream.concat(good.stream().map(row -> row.observation().values()), shielded.stream())
                            .map(Values::array)
                            .toList());
        }
        good.forEach(row -> add(chunk, row));
        shielded.forEach(key -> shields.members.put(memberOf.applyAsLong(key), key));
        return spoiled ? new Chunk() : chunk;
    }

    boolean isSpoiled() {
        return spoiled;
    }

    /** This and the next two are complete once the last chunk has been taken. */
    KeyHashes listed() {
        return listed;
    }

    Shields shields() {
        return shields;
    }

    @Nullable
    Instant latest() {
        return latest;
    }

    private void add(Chunk chunk, Row row) {
        Observation observation = row.observation();
        long member = memberOf.applyAsLong(observation.values());
        boolean first = listed.add(member);
        latest = FeedState.later(latest, observation.at());
        if (spoiled || (!first && !flagged.contains(member))) {
            spoiled = true;
            if (!first) {
                flagged.add(member);
            }
        } else if (flagged.contains(member)) {
            chunk.repeated().add(new MemberRows(member, List.of(row)));
        } else {
            Row digested = digest == null || observation.isGone()
                    ? row
                    : new Row(row.line(), observation, digest.of(observation.values()));
            chunk.members().add(new MemberRows(member, List.of(digested)));
        }
    }

    private Observation observation(SourceRow row) throws BadCell {
        @Nullable String[] slots = key(row);
        Instant at = time == null ? timing.fileTime() : time(row, time);
        if (isDeletion(row)) {
            return new Observation(at, Observation.Kind.DELETED, new Values(slots), Coverage.WHOLE, timing.arrival());
        }
        for (int slot = dimension.rules().key().fields().size(); slot < slots.length; slot++) {
            slots[slot] = cells.get(slot).value(row, dimension.slots().get(slot));
        }
        return new Observation(at, Observation.Kind.PRESENT, new Values(slots), coverage, timing.arrival());
    }

    private @Nullable String[] key(SourceRow row) throws BadCell {
        @Nullable String[] slots = new String[cells.size()];
        for (Field part : dimension.rules().key().fields()) {
            slots[part.slot()] = cells.get(part.slot()).keyPart(row, part.type());
        }
        return slots;
    }

    private Instant time(SourceRow row, CellReader cell) throws BadCell {
        Instant at = cell.instant(row);
        if (at == null) {
            throw new BadCell(cell.column(), null, "is empty, but it is the row's effective time; give it a value");
        }
        if (at.isAfter(timing.latestAllowed())) {
            throw new BadCell(
                    cell.column(),
                    cell.raw(row),
                    "is more than a day ahead; mend it, or load the row when its day has come");
        }
        return at;
    }

    private boolean isDeletion(SourceRow row) throws BadCell {
        String value = marker == null ? null : marker.value(row, ColumnType.TEXT);
        return value != null
                && requireNonNull(dimension.feed().delete()).values().stream().anyMatch(value::equalsIgnoreCase);
    }

    /** Gives the key that the row shields from a snapshot. */
    private Optional<Values> reject(Chunk chunk, SourceRow row, Rejection rejection) {
        chunk.leftOut().add(rejection);
        if (!timing.snapshot()) {
            return Optional.empty();
        }
        try {
            return Optional.of(new Values(key(row)));
        } catch (BadCell unreadable) {
            // A row with no key at all speaks of no member. Any other might be anyone's.
            shields.everyone |= cells.stream()
                    .limit(dimension.key().size())
                    .anyMatch(cell -> cell.raw(row) == null ? row.problem() != null : !Texts.isBlank(cell.raw(row)));
            return Optional.empty();
        }
    }

    private String shownKey(SourceRow row) {
        return CellReader.show(cells.subList(0, dimension.key().size()), row);
    }
}
