package dev.dimload.dimension.keys;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;

import dev.dimload.dimension.table.DimensionTable;
import dev.dimload.dimension.table.VersionColumns;
import dev.dimload.history.Edit;
import dev.dimload.history.Version;
import dev.dimload.history.VersionSelector;
import dev.dimload.ledger.CreatedKeys;
import dev.dimload.ledger.FactLinks;
import dev.dimload.ledger.FactMoves;
import dev.dimload.load.Chunk;
import dev.dimload.source.CopyText;
import dev.dimload.warehouse.RowFilter;
import dev.dimload.warehouse.Session;
import dev.dimload.warehouse.UndoDelete;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Keeps stored facts on the version of their time when a dimension's history changes under them. */
public final class Repointing {
    private static final String MOVED = "pg_temp.dimload_moved";
    private static final String SPAN = "pg_temp.dimload_span";

    /** A version that a replay removes gives way to the one that now covers its start, and any other to the newest. */
    private static final String IS_HEIR = "s.starts <= m.started and (s.ends is null or m.started < s.ends)";

    private final Session session;
    private final DimensionTable dimension;
    private final List<FactLinks.Link> links;
    private final Instant highWaterMark;
    private final boolean someTakeNewest;
    private final List<@Nullable String[]> noted = new ArrayList<>();
    private boolean begun;

    private long placeholders;

    public Repointing(Session session, DimensionTable dimension) {
        this(
                session,
                dimension,
                dimension.system().surrogate().isEmpty()
                        ? List.of()
                        : new FactLinks(session).toDimension(dimension.feed().name()));
    }

    /** For a scratch table, at which no fact points. */
    public static Repointing ofNoFacts(Session session, DimensionTable dimension) {
        return new Repointing(session, dimension, List.of());
    }

    private Repointing(Session session, DimensionTable dimension, List<FactLinks.Link> links) {
        this.session = session;
        this.dimension = dimension;
        this.links = links;
        this.highWaterMark = links.stream()
                .map(FactLinks.Link::highWaterMark)
                .filter(Objects::nonNull)
                .max(Comparator.naturalOrder())
                .orElse(Instant.MIN);
        this.someTakeNewest =
                links.stream().map(FactLinks.Link::highWaterMark).anyMatch(FactForeignKey.AFTER_ALL_HISTORY::equals);
    }

    public boolean hasFacts() {
        return !links.isEmpty();
    }

    /**
     * Notes a member whose facts may need another version. A change after the latest fact needs none, which spares an
     * ordinary load the fact tables. {@code toDelete} rows are deleted by {@link #afterUndo}, once no fact points at them.
     */
    public void note(List<Version> stored, List<Edit> edits, List<Version> toDelete) {
        note(stored, edits, toDelete, Map.of());
    }

    /** The same in a replay, whose {@code removed} versions may lie anywhere in the member's history. */
    public void noteReplayed(List<Version> stored, List<Edit> edits, List<Version> removed) {
        note(
                stored,
                edits,
                removed,
                removed.stream().collect(toMap(Version::id, row -> row.period().start())));
    }

    private void note(List<Version> stored, List<Edit> edits, List<Version> toDelete, Map<Long, Instant> starts) {
        if (links.isEmpty() || stored.isEmpty() || (edits.isEmpty() && toDelete.isEmpty())) {
            return;
        }
        Map<Long, Version> after = new TreeMap<>();
        stored.forEach(row -> after.put(row.id(), row));
        edits.forEach(edit -> after.put(edit.after().id(), edit.after()));
        List<Long> ids = List.copyOf(after.keySet());
        toDelete.forEach(row -> after.remove(row.id()));
        Optional<Instant> difference = VersionSelector.firstDifference(stored, List.copyOf(after.values()));

        Instant since = dimension.rules().validity().from() == null ? Instant.MAX : difference.orElse(Instant.MAX);
        if (!since.isAfter(highWaterMark) || !toDelete.isEmpty() || (someTakeNewest && difference.isPresent())) {
            ids.forEach(id -> noted.add(new String[] {
                ids.get(0).toString(),
                id.toString(),
                sql(since),
                after.containsKey(id) ? "f" : "t",
                sql(starts.getOrDefault(id, Instant.MAX))
            }));
        }
        if (noted.size() >= Chunk.MOST_ROWS) {
            flush();
        }
    }

    /** Notes a member that has come back under some of its old keys. Facts leave the keys that are {@code gone}. */
    public void noteRestored(List<Long> kept, List<Long> gone) {
        if (!links.isEmpty()) {
            String member = Collections.min(
                            Stream.concat(kept.stream(), gone.stream()).toList())
                    .toString();
            kept.forEach(id -> noted.add(new String[] {member, id.toString(), "-infinity", "f", "infinity"}));
            gone.forEach(id -> noted.add(new String[] {member, id.toString(), "-infinity", "t", "infinity"}));
        }
        if (noted.size() >= Chunk.MOST_ROWS) {
            flush();
        }
    }

    /** Marks for deletion members that have one row each. */
    public void markForDeletion(CreatedKeys.Range range) {
        flush();
        session.update(
                "insert into " + MOVED + " select id, id, '-infinity', true from generate_series(?, ?) id",
                range.first(),
                range.last());
    }

    /** Once a load has written the dimension's rows. Tells how many facts took another version. */
    public long afterLoad(long load) {
        FactMoves moves = new FactMoves(session);
        return hasNotes()
                ? move(lockFacts(), load, key -> moves.move(load, key.link(), key.facts(), repointing(key), key.time()))
                : 0;
    }

    /** The same once undo has restored them. */
    public long afterUndo(long load) {
        List<FactForeignKey> foreignKeys = lockFacts();
        long moved = 0;
        // Last first, since each move changed the row that the next one took its fingerprint of.
        for (int i = foreignKeys.size() - 1; i >= 0; i--) {
            FactForeignKey foreignKey = foreignKeys.get(i);
            moved += new FactMoves(session).moveBack(load, foreignKey.link(), foreignKey.facts(), foreignKey.time());
        }
        return moved + (hasNotes() ? move(foreignKeys, load, key -> session.update(repointing(key))) : 0);
    }

    /** The same once a replay of the loads from this one on has merged its rows in. */
    public long afterReplay(long firstLoad) {
        return hasNotes() ? move(lockFacts(), firstLoad, key -> session.update(repointing(key))) : 0;
    }

    /** How many members {@link #afterUndo} turned back into placeholders. */
    public long placeholders() {
        return placeholders;
    }

    /** Brings a copy of facts that were put aside earlier up to today's history. False where a member of theirs has gone. */
    public boolean realign(FactForeignKey stored, String copy) {
        FactForeignKey foreignKey = stored.in(copy);
        new FactMoves(session).followForwarding(foreignKey.link(), copy);
        flush();
        session.update("truncate " + MOVED);
        String all =
                "insert into {} select min({id}) over (partition by {key}), {id}, ?::timestamptz, false from {table} t where {isMember}";
        session.update(
                dimension.sql(all, MOVED), dimension.rules().validity().from() == null ? "infinity" : "-infinity");
        findSpans();
        session.update(repointing(foreignKey));
        return !session.exists(
                "select 1 from %s t where t.%2$s <> %3$d and not exists (select 1 from %4$s s where s.id = t.%2$s)"
                        .formatted(copy, foreignKey.column(), VersionColumns.UNKNOWN, SPAN));
    }

    private static String sql(Instant time) {
        return time.equals(Instant.MIN) ? "-infinity" : time.equals(Instant.MAX) ? "infinity" : time.toString();
    }

    private boolean hasNotes() {
        return begun || !noted.isEmpty();
    }

    private List<FactForeignKey> lockFacts() {
        return links.isEmpty()
                ? List.of()
                : FactForeignKey.lockAll(session, dimension.feed().name());
    }

    private long move(List<FactForeignKey> foreignKeys, long firstLoad, ToLongFunction<FactForeignKey> repoint) {
        flush();
        findSpans();
        if (keepNeededMembers(foreignKeys, firstLoad)) {
            findSpans();
        }
        long moved = foreignKeys.stream().mapToLong(repoint).sum();
        foreignKeys.forEach(foreignKey -> foreignKey
                .facts()
                .checkNoneLeft(session, "select 1 from " + foreignKey.relation() + " t, " + misplaced(foreignKey)));
        deleteMarked();
        return moved;
    }

    private void flush() {
        if (!begun) {
            begun = true;
            session.update(
                    "create temp table if not exists " + MOVED
                            + " (member bigint, id bigint, since timestamptz, to_delete boolean, started timestamptz default 'infinity') on commit drop");
        }
        session.copyIn("copy " + MOVED + " from stdin", CopyText.of(noted));
        noted.clear();
    }

    /** For each version that a lookup can pick, the times at which it does: the SQL twin of {@link VersionSelector}. */
    private void findSpans() {
        session.update("analyze " + MOVED);
        session.update("drop table if exists " + SPAN);
        session.update(dimension.sql("""
                create temp table {} on commit drop as
                select m.member, m.id, case when row_number() over w > 1 then {start} else '-infinity' end as starts,
                  lead({start}) over w as ends
                from {} m join {table} t on t.{surrogate} = m.id
                where not m.to_delete and not {isEmpty}
                window w as (partition by m.member order by {inTime})""", SPAN, MOVED));
        session.update("analyze " + SPAN);
    }

    private boolean keepNeededMembers(List<FactForeignKey> foreignKeys, long firstLoad) {
        String orphans =
                "select m.member, m.id from %s m where not exists (select 1 from %s s where s.member = m.member)"
                        .formatted(MOVED, SPAN);
        if (foreignKeys.isEmpty() || !session.exists(orphans)) {
            return false;
        }
        // Undoing a load of facts brings back those that it replaced, so they need their members too.
        Stream<FactForeignKey> replaced = dimension.system().canInfer()
                ? foreignKeys.stream().map(foreignKey -> foreignKey.inReplacedSince(session, firstLoad))
                : Stream.empty();
        String used = Stream.concat(foreignKeys.stream(), replaced)
                .map(foreignKey -> "select " + foreignKey.column() + " from " + foreignKey.relation())
                .collect(joining(" union all "));
        String needed = "select min(id) from (%s) o where id in (%s) group by member".formatted(orphans, used);
        if (!session.exists(needed)) {
            return false;
        }
        placeholders = new OrphanedMembers(session, dimension, MOVED).keep(needed);
        return true;
    }

    private String repointing(FactForeignKey foreignKey) {
        return "update %s t set %s = s.id from %s"
                .formatted(foreignKey.relation(), foreignKey.column(), misplaced(foreignKey));
    }

    /**
     * Joins each fact {@code t} that is on the wrong version {@code m} to the right one, {@code s}. A fact with no time stays
     * on its version for as long as that can be picked, and then takes its heir. Citus joins a plain table to a reference table only from a simple subquery.
     */
    private static String misplaced(FactForeignKey foreignKey) {
        return """
            (select m.*, own.id is null as gone from %3$s m left join %4$s own on own.id = m.id) m
            join (select * from %4$s) s using (member)
            where t.%1$s = m.id and s.id <> m.id
              and case when %2$s is null then m.gone and %5$s
                  else (m.gone or %2$s >= m.since) and %2$s >= s.starts and (s.ends is null or %2$s < s.ends) end""".formatted(foreignKey.column(), foreignKey.time(), MOVED, SPAN, IS_HEIR);
    }

    private void deleteMarked() {
        String heirs = "select m.id as gone, s.id as kept from %s m join %s s using (member) where m.to_delete and %s"
                .formatted(MOVED, SPAN, IS_HEIR);
        new FactMoves(session).forward(dimension.feed().name(), heirs);
        long toDelete = session.number(dimension.sql(
                "select count(*) from {} m join {table} t on t.{surrogate} = m.id where to_delete", MOVED));
        if (toDelete > 0) {
            RowFilter marked = RowFilter.where(
                    dimension.table(), dimension.sql("t.{surrogate} in (select id from {} where to_delete)", MOVED));
            dimension.table().expecting(toDelete).accept(UndoDelete.run(session, marked));
        }
    }
}
