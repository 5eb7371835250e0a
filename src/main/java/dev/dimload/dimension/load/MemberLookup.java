package dev.dimload.dimension.load;

import dev.dimload.dimension.table.VersionStore;
import dev.dimload.history.Reach;
import dev.dimload.history.ReplayableHistory;
import dev.dimload.history.Rules;
import dev.dimload.history.Sightings;
import dev.dimload.history.StoredMember;
import dev.dimload.history.Values;
import dev.dimload.history.Version;
import dev.dimload.load.ChunkReader;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The dimension lookup, a chunk at a time. Each step settles the members that it can, and passes on the rest. */
final class MemberLookup {
    private static final int LOOK_AHEAD_FROM_ROWS = 2 * ChunkReader.CHUNK_ROWS;

    private final Pass pass;
    private final ChunkReader reading;
    private final Rules rules;
    private final DigestMatcher unchanged;
    private final Map<Chunk, Begun> ahead = new HashMap<>();
    private boolean mayLookAhead;
    private @Nullable LookAheadProbe second;

    /** A member that is still to be matched, with the rows that have been read of it. */
    private record Open(int index, MemberRows incoming, List<Version> rows) {
        Values key() {
            return incoming.first().values();
        }
    }

    /** A chunk whose unchanged members are matched, and whose other members' rows are on their way. */
    private record Begun(Matches matches, List<Open> open, Supplier<List<List<Version>>> rows) {}

    /** {@code mayLookAhead} where a second connection would see the table, and the keys, as this one does. */
    MemberLookup(Pass pass, ChunkReader reading, boolean mayLookAhead) {
        this.pass = pass;
        this.reading = reading;
        this.mayLookAhead = mayLookAhead;
        this.rules = pass.dimension().rules();
        this.unchanged = new DigestMatcher(pass);
    }

    /** For the chunk after the one in hand: in a large load, its rows are read while that one is written. */
    Chunk lookAhead(Chunk chunk) {
        if (mayLookAhead && reading.expectedRows() >= LOOK_AHEAD_FROM_ROWS) {
            mayLookAhead = false;
            second =
                    LookAheadProbe.open(pass.load().session(), pass.dimension()).orElse(null);
        }
        if (second != null) {
            ahead.put(chunk, begin(chunk, second::firstFew));
        }
        return chunk;
    }

    Matches find(Chunk chunk) {
        Begun begun = ahead.remove(chunk);
        if (begun == null) {
            begun = begin(chunk, keys -> () -> pass.versions().soundOf(keys, VersionStore.Scope.FIRST_FEW));
        }
        Matches matches = begun.matches();
        byJournal(
                pass.startedEmpty()
                        ? begun.open()
                        : byRows(with(begun.open(), begun.rows().get()), matches),
                matches);
        return matches;
    }

    void close() {
        unchanged.close();
        if (second != null) {
            second.close();
            second = null;
        }
    }

    private Begun begin(Chunk chunk, Function<List<Values>, Supplier<List<List<Version>>>> probe) {
        if (!pass.startedEmpty()) {
            pass.seen().prepareFor(chunk);
        }
        unchanged.scanIfWorthIt(chunk, reading.expectedRows());
        Matches matches = new Matches(chunk.members().size());
        List<Open> open = byDigest(chunk, matches);
        return new Begun(matches, open, probe.apply(open.stream().map(Open::key).toList()));
    }

    private List<Open> byDigest(Chunk chunk, Matches matches) {
        List<Open> open = new ArrayList<>();
        for (int i = 0; i < chunk.members().size(); i++) {
            MemberRows incoming = chunk.members().get(i);
            Match same = unchanged.match(incoming);
            if (same != null) {
                matches.set(i, same);
            } else if (!pass.startedEmpty() || !isInOrder(incoming, List.of())) {
                open.add(new Open(i, incoming, List.of()));
            }
        }
        return open;
    }

    /** A long history is read whole only where its current version is not enough. */
    private List<Open> byRows(List<Open> open, Matches matches) {
        List<Open> whole = new ArrayList<>();
        List<Open> longer = new ArrayList<>();
        open.forEach(member -> (member.rows().size() < VersionStore.FEW ? whole : longer).add(member));
        List<Open> current = read(longer, VersionStore.Scope.CURRENT);
        whole.addAll(read(
                settle(current, member -> suffices(member) && reach(member) != Reach.EVERY_VERSION, matches),
                VersionStore.Scope.ALL));
        return settle(whole, this::suffices, matches);
    }

    private void byJournal(List<Open> open, Matches matches) {
        if (open.isEmpty()) {
            return;
        }
        Instant earliest = open.stream()
                .map(member -> member.incoming().first().at())
                .min(Comparator.naturalOrder())
                .orElseThrow();
        Sightings sightings = pass.memory()
                .sightings()
                .since(earliest, pass.timing().arrival(), pass.timing().snapshot());
        Iterator<StoredMember> recalled = pass.memory()
                .recall(
                        open.stream().map(Open::key).toList(),
                        open.stream().map(Open::rows).toList(),
                        pass.epoch())
                .iterator();
        open.forEach(member -> matches.set(
                member.index(),
                new Match.Recalled(recalled.next(), sightings, !isInOrder(member.incoming(), member.rows()))));
    }

    private List<Open> read(List<Open> members, VersionStore.Scope scope) {
        return with(
                members, pass.versions().soundOf(members.stream().map(Open::key).toList(), scope));
    }

    private static List<Open> with(List<Open> members, List<List<Version>> found) {
        Iterator<List<Version>> rows = found.iterator();
        return members.stream()
                .map(member -> new Open(member.index(), member.incoming(), rows.next()))
                .toList();
    }

    /** Gives the members for which their rows are not enough. */
    private static List<Open> settle(List<Open> members, Predicate<Open> enough, Matches matches) {
        List<Open> rest = new ArrayList<>();
        for (Open member : members) {
            if (enough.test(member)) {
                matches.set(member.index(), new Match.Stored(member.rows()));
            } else {
                rest.add(member);
            }
        }
        return rest;
    }

    /** Whether the rows decide the incoming one without the journal. */
    private boolean suffices(Open member) {
        List<Version> rows = member.rows();
        if (!isInOrder(member.incoming(), rows)) {
            return false;
        }
        Version current = current(rows);
        if (current == null || current.inferred()) {
            // An empty interval may be a version that a correction took away, and so nothing to carry on from.
            return rows.stream().noneMatch(row -> row.period().isEmpty());
        }
        // To note an unchanged row takes its member's number, and what its last observation really was.
        return !(rules.hidesValues() || rows.get(0).id() == Version.NO_ID) || reach(member) != Reach.NOTHING;
    }

    private Reach reach(Open member) {
        Version current = current(member.rows());
        return current == null || current.inferred()
                ? Reach.EVERY_VERSION
                : Reach.of(rules, current, member.incoming().first());
    }

    private boolean isInOrder(MemberRows incoming, List<Version> rows) {
        Instant at = incoming.first().at();
        return incoming.rows().size() == 1
                && at.isAfter(pass.highWaterMark())
                && !at.isBefore(ReplayableHistory.lastBoundary(rows));
    }

    private static @Nullable Version current(List<Version> rows) {
        for (Version row : rows) {
            if (row.period().current()) {
                return row;
            }
        }
        return null;
    }
}
