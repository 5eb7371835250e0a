package dev.dimload.history;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.longlong.Roaring64NavigableMap;

/** One member's rows, journal and sightings, in memory. Columns and rows are written as {@link TableText} says. */
final class MemberTable {
    private final List<JournalEntry> journal = new ArrayList<>();
    private final Sightings sightings = new Sightings();
    private Rules rules;
    private List<Version> rows = List.of();
    private List<Version> rowsBeforeLastLoad = List.of();
    private StoredMember.@Nullable Creation origin;
    private Instant lastSealed = Instant.MIN;
    private long epoch = 1;
    private long loads;
    private boolean byDay;
    private boolean snapshots;
    private boolean surrogateKeys = true;

    MemberTable(String columns) {
        rules = TableText.rules(columns, UnaryOperator.identity());
    }

    MemberTable datedByDay(boolean on) {
        byDay = on;
        UnaryOperator<Instant> stored = time -> on ? time.truncatedTo(ChronoUnit.DAYS) : time;
        rules = new Rules(
                rules.key(),
                rules.attributes(),
                rules.fields(),
                rules.width(),
                new Rules.Validity(stored, stored),
                rules.part(),
                rules.keepsChanges());
        return this;
    }

    /** The rows of one instant add up, and the first column tells the member's part. */
    MemberTable keepingChanges() {
        Key part = new Key(List.of(rules.fields().get(1)), List.of(false));
        rules = new Rules(rules.key(), rules.attributes(), rules.fields(), rules.width(), rules.validity(), part, true);
        return this;
    }

    MemberTable fedBySnapshots() {
        snapshots = true;
        return this;
    }

    MemberTable withoutSurrogateKeys() {
        surrogateKeys = false;
        return this;
    }

    /** Adds a row that another tool wrote. */
    MemberTable holding(String from, @Nullable String to, String values) {
        Period period = new Period(Dates.parse(from), to == null ? null : Dates.parse(to), to == null);
        return insert(new Version(
                Version.NO_ID, null, observation(from + ": " + values).values(), period, false));
    }

    MemberTable holdingPlaceholder() {
        return insert(new Version(
                Version.NO_ID, null, new Values(new String[] {"m"}), new Period(Instant.MIN, null, true), true));
    }

    MemberTable editedByHand(int key, String values) {
        rows = rows.stream()
                .map(row -> row.id() == key
                        ? row.with(observation("Jan: " + values).values().range(0, rules.width()))
                        : row)
                .toList();
        return this;
    }

    MemberTable removedByHand(int key) {
        rows = rows.stream().filter(row -> row.id() != key).toList();
        return this;
    }

    MemberTable withChangedRules(String columns) {
        rules = TableText.rules(columns, requireNonNull(rules.validity().from()));
        lastSealed = journal.stream()
                .flatMap(entry -> entry.observed().stream())
                .map(Observation::at)
                .max(Comparator.naturalOrder())
                .orElse(lastSealed);
        journal.clear();
        origin = null;
        epoch = loads + 1;
        return this;
    }

    /** Loads each row as a file of its own. */
    MemberTable after(String... files) {
        return after(List.of(files));
    }

    MemberTable after(List<String> files) {
        files.forEach(this::load);
        return this;
    }

    /** Loads one file, and gives the count that each of its rows falls under. */
    String load(String... file) {
        return store(Arrays.stream(file).map(this::observation).toList());
    }

    /** Loads a file that first arrived, and failed, before all the others. */
    String loadRepaired(String row) {
        return store(List.of(TableText.observation(rules, row, new Arrival(loads + 1, Instant.MIN))));
    }

    List<String> rows() {
        return show(rows);
    }

    /** The rows without surrogate keys and empty intervals, which depend on the order of arrival. */
    List<String> versions() {
        return showVersions(rows);
    }

    /** What the rows give when they are folded in time order. Of two for one time, the later in the list counts. */
    List<String> foldOf(List<String> files) {
        TreeMap<Instant, Observation> byTime = new TreeMap<>();
        files.stream().map(this::observation).forEach(row -> byTime.put(row.at(), row));
        Fold fold = new Fold(rules, List.of());
        byTime.values().forEach(fold::observe);
        return showVersions(fold.versions());
    }

    boolean isDeletedWithAnEmptyInterval() {
        return current().isEmpty() && rows.stream().anyMatch(row -> row.period().isEmpty());
    }

    /** The key of a fact with no time, had it been loaded before each entry of the journal, and after them all. */
    List<Long> keysForUndatedFacts() {
        return VersionSelector.takenBefore(rows, journal).stream()
                .map(Version::id)
                .toList();
    }

    List<Long> keysAddedByOthers() {
        return VersionSelector.addedByOthers(rows, journal).stream()
                .map(Version::id)
                .toList();
    }

    /** The times of the observations in the journal, in the order in which they were written. */
    List<String> journal() {
        return journal.stream()
                .flatMap(entry -> entry.observed().stream())
                .map(observation -> Dates.show(observation.at()))
                .toList();
    }

    /** The rows with every load after this one taken back, or nothing where that cannot be done. */
    Optional<List<String>> rewoundTo(int load) {
        Optional<List<Version>> earlier = Optional.of(rows);
        for (int i = journal.size() - 1; i >= 0 && journal.get(i).load() > load; i--) {
            earlier = earlier.flatMap(journal.get(i)::rewind);
        }
        return earlier.map(this::show);
    }

    int undoRecordsOfLastLoad() {
        return journal.get(journal.size() - 1).undoRecords().size();
    }

    /** Gives up the undo of the loads up to this one. */
    MemberTable prunedUpTo(int load) {
        List<JournalEntry> pruned = JournalEntry.pruned(journal, rows, load, any -> epoch);
        journal.clear();
        journal.addAll(pruned);
        return this;
    }

    /** Blanks these slots in the rows and the journal. */
    MemberTable erased(int... slots) {
        Map<Integer, @Nullable String> blanks = new HashMap<>();
        Arrays.stream(slots).forEach(slot -> blanks.put(slot, null));
        Blanking blanking = new Blanking(blanks);
        List<JournalEntry> blanked = blanking.of(journal, rows, Set.of()).entries();
        journal.clear();
        journal.addAll(blanked);
        rows = rows.stream().map(blanking::of).toList();
        return this;
    }

    String journalText() {
        return journal.toString();
    }

    boolean lastLoadIsOverwritten() {
        return journal.get(journal.size() - 1).isOverwritten(rows);
    }

    long keyForFactAt(@Nullable String time) {
        return pick(rows, time == null ? null : Dates.parse(time));
    }

    /** The time from which facts take another version than before the last load. */
    Optional<String> factsMoveFrom() {
        return VersionSelector.firstDifference(rowsBeforeLastLoad, rows).map(Dates::show);
    }

    /** How much of the member a row newer than all its history changes. With no current version, all must be read. */
    String reachOf(String row) {
        return current().isEmpty()
                ? "every version"
                : switch (MemberPlanner.Reach.of(rules, current().get(0), observation(row))) {
                    case NOTHING -> "nothing";
                    case CURRENT_VERSION -> "current version";
                    case EVERY_VERSION -> "every version";
                };
    }

    /** What a row would do: its count, its edits, and the key that a fact at each of some times would end up with. */
    record Effect(String count, List<String> edits, List<Long> factKeys) {}

    Effect effectReadingCurrentVersion(String row, List<String> factTimes) {
        Plan plan = Plan.inOrder(rules, current(), observation(row));
        List<Version> after = applied(current(), numbered(plan.edits()));
        Instant since = VersionSelector.firstDifference(current(), after).orElse(Instant.MAX);
        // Only the facts that point at a row that was read can move, and only to a row that was read or written.
        return effect(plan, factTimes, time -> {
            long key = pick(rows, time);
            boolean moves = key == current().get(0).id() && !time.isBefore(since) && pick(after, time) != Version.NO_ID;
            return moves ? pick(after, time) : key;
        });
    }

    Effect effectReadingEveryVersion(String row, List<String> factTimes) {
        return effectOnEveryVersion(Plan.inOrder(rules, rows, observation(row)), factTimes);
    }

    Effect effectReadingJournal(String row, List<String> factTimes) {
        return effectOnEveryVersion(timeline().add(List.of(observation(row))), factTimes);
    }

    /** The stored digest of the first row. */
    long digest() {
        return UndoRecord.digest(rows.get(0), rules.fields());
    }

    private String store(List<Observation> file) {
        Plan plan = timeline().add(file);
        Observation first = file.get(0);
        List<Edit> edits = numbered(plan.edits());
        rowsBeforeLastLoad = rows;
        rows = applied(rows, edits);
        loads++;
        // As in a real load, a new member's row stands in for its journal entry where it tells the exact time.
        if (loads == 1
                && rowsBeforeLastLoad.isEmpty()
                && file.size() == 1
                && !first.needsEntry()
                && !rows.isEmpty()
                && surrogateKeys
                && !byDay) {
            origin = new StoredMember.Creation(rows.get(0).id(), first.arrival(), first.coverage());
        } else if (!plan.remembered().isEmpty()) {
            journal.add(JournalEntry.of(loads, rules, plan.remembered(), rowsBeforeLastLoad, edits));
        }
        for (Plan.Sighted sighted : plan.sighted()) {
            Roaring64NavigableMap members =
                    Roaring64NavigableMap.bitmapOf(rows.get(0).id());
            sightings.add(new Sightings.Sighting(
                    sighted.at(), first.arrival(), first.coverage(), sighted.untracked(), members, false, null));
        }
        if (first.within() != null) {
            sightings.add(new Sightings.Sighting(
                    first.at(), first.arrival(), first.coverage(), null, null, false, first.within()));
        } else if (snapshots) {
            sightings.add(
                    new Sightings.Sighting(first.at(), first.arrival(), first.coverage(), null, null, false, null));
        }
        return counts(plan);
    }

    private Timeline timeline() {
        List<Long> keys = surrogateKeys ? rows.stream().map(Version::id).toList() : List.of();
        StoredMember member = new StoredMember(rows, journal, keys, origin, epoch, lastSealed);
        Predicate<Plan.Sighted> maySight =
                sighted -> sighted.at() != null && (sighted.untracked() == null || !rules.keepsChanges());
        return new Timeline(rules, member, sightings, maySight);
    }

    private MemberTable insert(Version row) {
        rows = applied(rows, numbered(List.of(new Edit(null, row))));
        return this;
    }

    private List<Edit> numbered(List<Edit> edits) {
        long next = rows.stream()
                        .mapToLong(row -> Long.parseLong(String.valueOf(row.address())))
                        .max()
                        .orElse(0)
                + 1;
        List<Edit> numbered = new ArrayList<>();
        for (Edit edit : edits) {
            Version row = edit.after();
            if (edit.before() == null) {
                row = new Version(
                        surrogateKeys ? next : Version.NO_ID,
                        new Values(new String[] {Long.toString(next)}),
                        row.values(),
                        row.period(),
                        row.inferred());
                next++;
            }
            numbered.add(new Edit(edit.before(), row));
        }
        return numbered;
    }

    private static List<Version> applied(List<Version> rows, List<Edit> edits) {
        Map<Values, Version> byAddress = new LinkedHashMap<>();
        rows.forEach(row -> byAddress.put(row.address(), row));
        edits.forEach(edit -> byAddress.put(edit.after().address(), edit.after()));
        return List.copyOf(byAddress.values());
    }

    private List<Version> current() {
        return rows.stream().filter(row -> row.period().current()).toList();
    }

    private static long pick(List<Version> rows, @Nullable Instant time) {
        List<Version> candidates = VersionSelector.candidates(rows);
        return candidates.isEmpty()
                ? Version.NO_ID
                : VersionSelector.at(candidates, time).id();
    }

    private Effect effectOnEveryVersion(Plan plan, List<String> factTimes) {
        List<Version> after = applied(rows, numbered(plan.edits()));
        // Facts stay where they are if the member has no version left to take.
        return effect(
                plan, factTimes, time -> pick(VersionSelector.candidates(after).isEmpty() ? rows : after, time));
    }

    private Effect effect(Plan plan, List<String> factTimes, Function<Instant, Long> factKey) {
        return new Effect(
                counts(plan),
                show(numbered(plan.edits()).stream().map(Edit::after).toList()),
                factTimes.stream().map(Dates::parse).map(factKey).toList());
    }

    private static String counts(Plan plan) {
        return plan.verdicts().stream()
                .map(verdict -> verdict.outcome().label() + (verdict.fixed().isEmpty() ? "" : " and fixed"))
                .collect(joining(", "));
    }

    private Observation observation(String row) {
        return TableText.observation(rules, row, new Arrival(loads + 1, Instant.ofEpochSecond(loads + 1)));
    }

    private List<String> show(List<Version> versions) {
        return versions.stream()
                .sorted(Comparator.comparingLong(Version::id)
                        .thenComparing(row -> row.period().start()))
                .map(row -> (row.id() == Version.NO_ID ? "" : "key " + row.id() + " | ") + TableText.show(rules, row))
                .toList();
    }

    private List<String> showVersions(List<Version> versions) {
        return versions.stream()
                .filter(row -> !row.period().isEmpty())
                .sorted(Comparator.comparing(row -> row.period().start()))
                .map(row -> TableText.show(rules, row))
                .toList();
    }
}
