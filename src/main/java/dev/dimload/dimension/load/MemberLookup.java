package dev.dimload.dimension.load;

import dev.dimload.dimension.table.DimensionJournal;
import dev.dimload.dimension.table.VersionStore;
import dev.dimload.history.MemberPlanner;
import dev.dimload.history.Observation;
import dev.dimload.history.Plan;
import dev.dimload.history.Sightings;
import dev.dimload.history.StoredMember;
import dev.dimload.history.Values;
import dev.dimload.history.Version;
import dev.dimload.load.Chunk;
import dev.dimload.warehouse.SecondConnection;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiPredicate;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The dimension lookup, a chunk at a time. It reads as little of each member as the planner needs, and writes nothing. */
final class MemberLookup implements AutoCloseable {
    private static final int LOOK_AHEAD_FROM_ROWS = 2 * Chunk.MOST_ROWS;
    private static final Match NOTHING = new Versions(List.of());

    /** What was found of one member. */
    sealed interface Match {}

    /** Its current version is the same as its row. */
    record Same(long id, Plan.Sighted sighted) implements Match {}

    /** Its versions, which are all older than its one row. */
    record Versions(List<Version> rows) implements Match {}

    /** Its versions, and all that the ledger remembers. */
    record Recalled(StoredMember member, Sightings sightings) implements Match {}

    /** A member that is still to be matched, with the versions that have been read of it. */
    private record Open(int index, MemberRows member, List<Version> versions) {
        List<Observation> rows() {
            return member.observations();
        }

        Values key() {
            return member.first().values();
        }
    }

    /** A chunk whose unchanged members are matched, and whose other members' versions are on their way. */
    @SuppressWarnings("ArrayRecordComponent")
    private record Begun(Match[] matches, List<Open> open, Supplier<List<List<Version>>> versions) {}

    private final MemberPlanner planner;
    private final VersionStore store;
    private final DimensionJournal journal;
    private final LoadTiming timing;
    private final @Nullable DigestMatcher digests;
    private final Map<Chunk<MemberRows>, Begun> ahead = new HashMap<>();
    private @Nullable Supplier<Optional<SecondConnection>> openSecond;
    private @Nullable SecondConnection second;

    /** {@code digests} is null where the table was empty, so that there is nothing to find in it. */
    MemberLookup(
            MemberPlanner planner,
            VersionStore store,
            DimensionJournal journal,
            LoadTiming timing,
            @Nullable DigestMatcher digests,
            Supplier<Optional<SecondConnection>> openSecond) {
        this.planner = planner;
        this.store = store;
        this.journal = journal;
        this.timing = timing;
        this.digests = digests;
        this.openSecond = openSecond;
    }

    /** For the chunk after the one in hand: in a large load, its versions are read while that one is written. */
    Chunk<MemberRows> lookAhead(Chunk<MemberRows> chunk, long expectedRows) {
        if (openSecond != null && expectedRows >= LOOK_AHEAD_FROM_ROWS) {
            second = openSecond.get().orElse(null);
            openSecond = null;
        }
        SecondConnection reader = second;
        if (reader != null) {
            ahead.put(
                    chunk,
                    begin(
                            chunk,
                            keys -> reader.read(
                                    session -> store.on(session).soundOf(keys, VersionStore.Scope.FIRST_FEW))));
        }
        return chunk;
    }

    List<Match> find(Chunk<MemberRows> chunk) {
        Begun begun = ahead.remove(chunk);
        // After the file's own chunks, it may have idled for so long that the server has ended it.
        SecondConnection reader = begun == null ? null : second;
        if (begun == null) {
            begun = begin(chunk, keys -> () -> store.soundOf(keys, VersionStore.Scope.FIRST_FEW));
        }
        Match[] matches = begun.matches();
        List<Open> open = begun.open();
        byJournal(
                digests == null ? open : byVersions(with(open, begun.versions().get()), matches), matches, reader);
        return Arrays.asList(matches);
    }

    @Override
    public void close() {
        if (digests != null) {
            digests.close();
        }
        if (second != null) {
            second.close();
            second = null;
        }
    }

    private Begun begin(Chunk<MemberRows> chunk, Function<List<Values>, Supplier<List<List<Version>>>> read) {
        Match[] matches = new Match[chunk.rows().size()];
        if (digests != null) {
            digests.prepareFor(chunk.rows(), second);
            digests.match(chunk.rows(), matches);
        }
        List<Open> open = new ArrayList<>();
        for (int i = 0; i < matches.length; i++) {
            MemberRows member = chunk.rows().get(i);
            if (digests == null && !planner.needsJournal(member.observations(), List.of())) {
                matches[i] = NOTHING;
            } else if (matches[i] == null) {
                open.add(new Open(i, member, List.of()));
            }
        }
        return new Begun(matches, open, read.apply(keys(open)));
    }

    /** A long history is read whole only where its current version is not enough. Gives the members that need their journal. */
    private List<Open> byVersions(List<Open> open, Match[] matches) {
        List<Open> whole = new ArrayList<>();
        List<Open> longer = new ArrayList<>();
        open.forEach(member -> (member.versions().size() < VersionStore.FEW ? whole : longer).add(member));
        List<Open> needMore = match(read(longer, VersionStore.Scope.CURRENT), planner::needsEveryVersion, matches);
        whole.addAll(read(matchRepeats(needMore, matches), VersionStore.Scope.ALL));
        return matchRepeats(match(whole, planner::needsJournal, matches), matches);
    }

    /** Spares the journal for a row that only repeats its current version, as a digest would. Gives the other members. */
    private List<Open> matchRepeats(List<Open> members, Match[] matches) {
        Map<Integer, Version> repeated = new HashMap<>();
        for (Open open : members) {
            if (open.member().rows().get(0).digest() != null) {
                repeated.compute(open.index(), (index, none) -> planner.repeated(open.rows(), open.versions()));
            }
        }
        if (digests == null || repeated.isEmpty()) {
            return members;
        }
        digests.prepareRepeats(members.stream().map(Open::member).toList());
        List<Open> rest = new ArrayList<>();
        for (Open open : members) {
            Version current = repeated.get(open.index());
            Same same = current == null
                    ? null
                    : digests.matchRepeat(
                            open.member(),
                            current.id(),
                            planner.agreesInUntracked(open.member().first(), current));
            if (same == null) {
                rest.add(open);
            } else {
                matches[open.index()] = same;
            }
        }
        return rest;
    }

    private void byJournal(List<Open> open, Match[] matches, @Nullable SecondConnection reader) {
        if (open.isEmpty()) {
            return;
        }
        Instant earliest = open.stream()
                .map(member -> member.rows().get(0).at())
                .min(Comparator.naturalOrder())
                .orElseThrow();
        Sightings sightings = journal.sightings().since(earliest, timing.arrival(), timing.snapshot());
        Iterator<StoredMember> recalled = journal.recall(
                        keys(open), open.stream().map(Open::versions).toList(), timing.epoch(), reader)
                .iterator();
        open.forEach(member -> matches[member.index()] = new Recalled(recalled.next(), sightings));
    }

    private List<Open> read(List<Open> members, VersionStore.Scope scope) {
        return with(members, store.soundOf(keys(members), scope));
    }

    /** Matches the members whose versions are enough, and gives the others. */
    private static List<Open> match(
            List<Open> members, BiPredicate<List<Observation>, List<Version>> needsMore, Match[] matches) {
        List<Open> rest = new ArrayList<>();
        for (Open member : members) {
            if (needsMore.test(member.rows(), member.versions())) {
                rest.add(member);
            } else {
                matches[member.index()] = new Versions(member.versions());
            }
        }
        return rest;
    }

    private static List<Open> with(List<Open> members, List<List<Version>> found) {
        Iterator<List<Version>> versions = found.iterator();
        return members.stream()
                .map(member -> new Open(member.index(), member.member(), versions.next()))
                .toList();
    }

    private static List<Values> keys(List<Open> members) {
        return members.stream().map(Open::key).toList();
    }
}
