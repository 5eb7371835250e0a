package dev.dimload.action.replay;

import dev.dimload.action.replay.Differences.Change;
import dev.dimload.dimension.keys.DimensionLookups;
import dev.dimload.dimension.keys.Repointing;
import dev.dimload.dimension.keys.StrandedFacts;
import dev.dimload.dimension.load.MemberBatches;
import dev.dimload.dimension.table.DimensionJournal;
import dev.dimload.dimension.table.DimensionTable;
import dev.dimload.dimension.table.VersionStore;
import dev.dimload.feed.file.Feeds;
import dev.dimload.history.Edit;
import dev.dimload.history.Field;
import dev.dimload.history.Merge;
import dev.dimload.history.Period;
import dev.dimload.history.Values;
import dev.dimload.history.Version;
import dev.dimload.ledger.IssuedKeys;
import dev.dimload.ledger.Journal;
import dev.dimload.ledger.Ledger;
import dev.dimload.ledger.Renumbering;
import dev.dimload.load.ParallelMap;
import dev.dimload.value.MessageText;
import dev.dimload.warehouse.Results;
import dev.dimload.warehouse.Session;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Makes a dimension equal to its rebuilt copy, member by member, and brings its facts and the ledger along. */
final class DimensionMerge {

    private final Session session;
    private final MemberBatches storedMembers;
    private final DimensionTable live;
    private final UnloadedCells unloaded;
    private final HandValueGuard guard;
    private final boolean force;
    private final boolean looksUpAll;
    private final Differences differences;
    private final Ledger.Ticket ticket;
    private final VersionStore versions;
    private final Repointing repointing;
    private final DimensionLookups lookups;
    private final Renumbering renumbering;
    private final IssuedKeys issued;
    private final Journal journal;

    /** A member that differs, with the surrogate keys that it once had and the table has lost. */
    private record Differing(List<Version> stored, Merge merge, List<Long> lost) {}

    DimensionMerge(
            Session session,
            Feeds feeds,
            MemberBatches storedMembers,
            UnloadedCells unloaded,
            Replay.Options options,
            Differences differences) {
        this.session = session;
        this.storedMembers = storedMembers;
        this.live = storedMembers.dimension();
        this.unloaded = unloaded;
        this.guard = new HandValueGuard(session, live.feed().name(), live.key().columns());
        this.force = options.force();
        this.looksUpAll = options.without() == null;
        this.differences = differences;
        this.ticket = new Ledger(session).open(live.feed().name(), true);
        this.versions = new VersionStore(session, live, note -> {});
        this.repointing = new Repointing(session, live);
        this.lookups = new DimensionLookups(session, feeds, live);
        this.renumbering = new Renumbering(session, live.feed().name());
        this.issued = new IssuedKeys(session, live.feed().name());
        this.journal = new DimensionJournal(session, live).journal();
    }

    /** Where the table has {@code lostItsRows}, a missing row is no hand edit. */
    void run(DimensionTable rebuilt, long firstLoad, HandEdits handEdits, long highestLost, boolean lostItsRows) {
        StrandedFacts stranded = lostItsRows && repointing.hasFacts() ? new StrandedFacts(session, live, ticket) : null;
        if (highestLost > 0 || lostItsRows) {
            versions.skipPast(Math.max(
                    Math.max(highestLost, issued.highestForwarded()), stranded == null ? 0 : stranded.highestKey()));
        }
        int placeholders = stranded == null ? 0 : stranded.restorePlaceholders(issued);
        VersionStore scratch = new VersionStore(session, rebuilt, note -> {});
        storedMembers.forEach(DifferingMembers.query(session, live, rebuilt), (keys, stored) -> {
            List<Differing> differing = compare(keys, stored, scratch.of(keys), highestLost > 0);
            if (!force) {
                differing.forEach(member -> check(member, handEdits, lostItsRows));
            }
            if (!handEdits.anyAtRisk()) {
                apply(differing);
            }
        });
        handEdits.refuseIfAtRisk(live.table());
        differences.count(Change.ADDED, placeholders);
        repoint(stranded, firstLoad);
        renumbering.apply();
    }

    /** Brings the facts and the dimension's own lookups up to the merged rows. */
    private void repoint(@Nullable StrandedFacts stranded, long firstLoad) {
        if (looksUpAll) {
            // A table that a lookup reads may have gained keys, which no load of this feed would notice.
            lookups.noteAll();
        }
        differences.repointed(lookups.finish(() -> repointing.afterReplay(firstLoad), ticket, differences::note));
        if (!force && !lookups.editedByHand().isEmpty()) {
            throw Rebuild.handEdits(live.table(), lookups.editedByHand());
        }
        differences.lookedUp(lookups.resolved());
        lookups.changedTables()
                .forEach(table -> differences.drifted(
                        table + " gives other keys than rows of " + live.table().name() + " have from it"));

        if (repointing.placeholders() > 0) {
            differences.note(MessageText.count(repointing.placeholders(), "member")
                    + " with no version left stayed as a placeholder for facts"
                    + (looksUpAll ? "; if keys are now read otherwise, replay those facts too" : ""));
        }
        long unknown = stranded == null ? 0 : stranded.repoint(force);
        if (unknown > 0) {
            differences.note(MessageText.count(unknown, "fact")
                    + " took the unknown member; replay their feed with --force to look them up again");
        }
    }

    private void check(Differing member, HandEdits handEdits, boolean lostItsRows) {
        List<Version> rows = member.stored().isEmpty() ? member.merge().added() : member.stored();
        Values key = rows.get(0).values();
        long number = journal.member(key);
        if (!lostItsRows && !member.lost().isEmpty()) {
            handEdits.noteEdited(number);
        }
        handEdits.check(number, member.merge(), () -> live.rules().key().show(key));
    }

    private List<Differing> compare(
            List<Values> keys, List<List<Version>> stored, List<List<Version>> rebuilt, boolean anyLost) {
        long[] members = keys.stream().mapToLong(journal::member).toArray();
        Map<String, List<Long>> lost = anyLost ? issued.lostOf(members) : Map.of();
        List<Merge> merges = ParallelMap.map(keys.size(), i -> Merge.of(live.rules(), stored.get(i), rebuilt.get(i)));
        List<Differing> differing = new ArrayList<>();
        List<@Nullable String[]> pairs = new ArrayList<>();
        for (int i = 0; i < keys.size(); i++) {
            merges.get(i).matches().forEach(match -> pair(match.rebuilt(), match.stored(), pairs));
            if (merges.get(i).changesAnything()) {
                differing.add(new Differing(
                        stored.get(i), merges.get(i), lost.getOrDefault(Long.toString(members[i]), List.of())));
            }
        }
        renumbering.add(pairs);
        return differing;
    }

    private void apply(List<Differing> members) {
        List<Version> unnumbered = members.stream()
                .flatMap(member ->
                        member.merge().added().stream().skip(member.lost().size()))
                .toList();
        Iterator<Version> drawn = versions.numbered(unnumbered).iterator();
        List<Edit> all = new ArrayList<>();
        List<Version> toDelete = new ArrayList<>();
        List<@Nullable String[]> pairs = new ArrayList<>();
        for (Differing member : members) {
            List<Edit> edits = new ArrayList<>(member.merge().edits());
            Iterator<Long> lost = member.lost().iterator();
            for (Version rebuilt : member.merge().added()) {
                Version row = lost.hasNext() ? rebuilt.withId(lost.next()) : drawn.next();
                pair(rebuilt, row, pairs);
                edits.add(new Edit(null, row));
            }
            noteForFacts(member, edits);
            describe(edits, member.merge().removed());
            edits.forEach(edit -> all.add(live.audit().stamp(edit, ticket)));
            toDelete.addAll(member.merge().removed());
        }
        if (!force) {
            checkNothingLost(all, toDelete);
        }
        new VersionRemover(versions, repointing, lookups)
                .apply(all.stream().filter(edit -> edit.before() != null).toList(), toDelete);
        List<Edit> additions =
                all.stream().filter(edit -> edit.before() == null).toList();
        lookups.note(additions);
        versions.apply(additions.stream());
        renumbering.add(pairs);
    }

    private void checkNothingLost(List<Edit> edits, List<Version> toDelete) {
        if (!toDelete.isEmpty()) {
            guard.checkRemoval(versions.filter(toDelete), live.filledColumns());
        }
        Map<Version, Values> newValues = new LinkedHashMap<>();
        edits.stream()
                .filter(edit -> edit.before() != null)
                .forEach(edit -> newValues.put(edit.before(), edit.after().values()));
        Values nothing = new Values(new String[live.rules().width()]);
        toDelete.forEach(row -> newValues.put(row, nothing));
        Map<Field, List<UnloadedCells.Cell>> lost = new LinkedHashMap<>();
        for (UnloadedCells.Cell cell : unloaded.among(newValues.keySet())) {
            Field field = live.rules().fields().get(live.slotNames().indexOf(cell.column()));
            if (!field.same(cell.row().values(), newValues.getOrDefault(cell.row(), nothing))) {
                lost.computeIfAbsent(field, any -> new ArrayList<>()).add(cell);
            }
        }
        lost.forEach(this::checkOverwrite);
    }

    /** The replay would change these cells of one column, which no load wrote. */
    private void checkOverwrite(Field field, List<UnloadedCells.Cell> cells) {
        List<String> edited = cells.stream()
                .filter(UnloadedCells.Cell::isEdited)
                .map(cell -> live.rules().key().show(cell.row().values()))
                .distinct()
                .toList();
        if (!edited.isEmpty()) {
            throw Rebuild.handEdits(live.table(), edited);
        }
        List<Version> rows = cells.stream().map(UnloadedCells.Cell::row).toList();
        guard.checkOverwrite(
                versions.filter(rows), live.slots().get(field.slot()), unloaded.wasAlwaysLoaded(field.name()));
    }

    private void noteForFacts(Differing member, List<Edit> edits) {
        List<Version> removed = member.merge().removed();
        if (member.lost().isEmpty()) {
            repointing.noteReplayed(member.stored(), edits, removed);
            return;
        }
        Set<Long> kept = new TreeSet<>();
        Stream.concat(member.stored().stream(), edits.stream().map(Edit::after)).forEach(row -> kept.add(row.id()));
        removed.forEach(row -> kept.remove(row.id()));
        Stream<Long> gone =
                Stream.concat(member.lost().stream(), removed.stream().map(Version::id));
        repointing.noteRestored(
                List.copyOf(kept), gone.filter(id -> !kept.contains(id)).toList());
    }

    private void describe(List<Edit> edits, List<Version> removed) {
        for (Edit edit : edits) {
            Version before = edit.before();
            Version after = edit.after();
            if (before == null && differences.count(Change.ADDED, 1)) {
                differences.describe(Change.ADDED, name(after), null, null, attributes(after));
            } else if (before != null && differences.count(Change.CHANGED, 1)) {
                for (Field field : live.rules().fields()) {
                    if (!field.same(before.values(), after.values())) {
                        differences.describe(
                                Change.CHANGED,
                                name(before),
                                field.name(),
                                before.values().get(field.slot()),
                                after.values().get(field.slot()));
                    }
                }
                if (!before.period().equals(after.period())) {
                    differences.describe(
                            Change.CHANGED, name(before), "(valid)", span(before.period()), span(after.period()));
                }
            }
        }
        for (Version row : removed) {
            if (differences.count(Change.REMOVED, 1)) {
                differences.describe(Change.REMOVED, name(row), null, attributes(row), null);
            }
        }
    }

    private String name(Version row) {
        Instant from = row.period().from();
        return live.rules().key().show(row.values())
                + (from == null
                        ? ""
                        : " from " + MessageText.time(from, live.feed().zone()));
    }

    private String attributes(Version row) {
        return row.values()
                .range(live.key().size(), live.rules().observedWidth())
                .toString();
    }

    private String span(Period period) {
        ZoneId zone = live.feed().zone();
        return MessageText.time(period.start(), zone)
                + (period.current() ? " on" : " to " + MessageText.time(period.end(), zone));
    }

    private static void pair(Version rebuilt, Version kept, List<@Nullable String[]> pairs) {
        if (rebuilt.id() != kept.id()) {
            pairs.add(Results.row(Long.toString(rebuilt.id()), Long.toString(kept.id())));
        }
    }
}
