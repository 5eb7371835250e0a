package dev.dimload.dimension.keys;

import static java.util.stream.Collectors.joining;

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
import dev.dimload.warehouse.Locks;
import dev.dimload.warehouse.Session;
import dev.dimload.warehouse.TableDdl;
import dev.dimload.warehouse.UndoDelete;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** Keeps stored facts on the version of their time when a dimension's history changes under them. */
public final class Repointing {
    private static final String MOVED = "pg_temp.dimload_moved";
    private static final String SPAN = "pg_temp.dimload_span";

    private final Session session;
    private final DimensionTable dimension;
    private final List<FactLinks.Link> links;
    private final Instant highWaterMark;
    private final List<@Nullable String[]> noted = new ArrayList<>();
    private boolean begun;
    private long placeholders;

    public Repointing(Session session, DimensionTable dimension) {
        this.session = session;
        this.dimension = dimension;
        this.links = dimension.system().surrogate().isEmpty()
                ? List.of()
                : new FactLinks(session).toDimension(dimension.feed().name());
        this.highWaterMark = links.stream()
                .map(FactLinks.Link::highWaterMark)
                .filter(Objects::nonNull)
                .max(Comparator.naturalOrder())
                .orElse(Instant.MIN);
    }

    public boolean hasFacts() {
        return !links.isEmpty();
    }

    /**
     * Notes a member whose facts may need another version. A change after the latest fact needs none, which spares an
     * ordinary load the fact tables. {@code toDelete} rows are deleted by {@link #afterUndo}, once no fact points at them.
     */
    public void note(List<Version> stored, List<Edit> edits, List<Version> toDelete) {
        if (links.isEmpty() || stored.isEmpty() || (edits.isEmpty() && toDelete.isEmpty())) {
            return;
        }
        Map<Long, Version> after = new TreeMap<>();
        stored.forEach(row -> after.put(row.id(), row));
        edits.forEach(edit -> after.put(edit.after().id(), edit.after()));
        List<Long> ids = List.copyOf(after.keySet());
        toDelete.forEach(row -> after.remove(row.id()));
        Instant since = dimension.rules().validity().from() == null
                ? Instant.MAX
                : VersionSelector.firstDifference(stored, List.copyOf(after.values()))
                        .orElse(Instant.MAX);
        if (!since.isAfter(highWaterMark) || !toDelete.isEmpty()) {
            String time =
                    since.equals(Instant.MIN) ? "-infinity" : since.equals(Instant.MAX) ? "infinity" : since.toString();
            ids.forEach(id -> noted.add(
                    new String[] {ids.get(0).toString(), id.toString(), time, after.containsKey(id) ? "f" : "t"}));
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
        return !begun && noted.isEmpty()
                ? 0
                : move(
                        lockFacts(),
                        pointer ->
                                new FactMoves(session).move(load, pointer.link(), repointing(pointer), pointer.time()));
    }

    /** The same once undo has restored them. */
    public long afterUndo(long load) {
        List<FactForeignKey> pointers = lockFacts();
        long moved = 0;
        // Last first, since each move changed the row that the next one took its fingerprint of.
        for (int i = pointers.size() - 1; i >= 0; i--) {
            FactForeignKey pointer = pointers.get(i);
            moved += new FactMoves(session).moveBack(load, pointer.link(), pointer.relation(), pointer.time());
        }
        return moved + (!begun && noted.isEmpty() ? 0 : move(pointers, pointer -> session.update(repointing(pointer))));
    }

    /** How many members {@link #afterUndo} turned back into placeholders. */
    public long placeholders() {
        return placeholders;
    }

    /** Brings a copy of facts that were put aside earlier up to today's history. False where a member of theirs has gone. */
    public boolean realign(FactForeignKey stored, String copy) {
        FactForeignKey pointer = stored.in(copy);
        new FactMoves(session).followForwarding(pointer.link(), copy);
        flush();
        session.update("truncate " + MOVED);
        session.update(
                "insert into %1$s select min(%2$s) over (partition by %3$s), %2$s, ?::timestamptz, false from %4$s t where %5$s"
                        .formatted(
                                MOVED,
                                dimension.system().id(),
                                dimension.key().comparable(),
                                dimension.table().sql(),
                                dimension.isMember()),
                dimension.rules().validity().from() == null ? "infinity" : "-infinity");
        findSpans();
        session.update(repointing(pointer));
        return !session.exists(
                "select from %s t where t.%2$s <> %3$d and not exists (select from %4$s s where s.id = t.%2$s)"
                        .formatted(copy, pointer.column(), VersionColumns.UNKNOWN, SPAN));
    }

    private List<FactForeignKey> lockFacts() {
        List<FactForeignKey> pointers = links.isEmpty()
                ? List.of()
                : FactForeignKey.all(session, dimension.feed().name());
        Locks.writeFacts(
                session,
                pointers.stream().map(pointer -> pointer.facts().name()).toList());
        pointers.forEach(pointer -> TableDdl.allowChanges(session, pointer.facts()));
        return pointers;
    }

    private long move(List<FactForeignKey> pointers, ToLongFunction<FactForeignKey> repoint) {
        flush();
        findSpans();
        if (keepNeededMembers(pointers)) {
            findSpans();
        }
        long moved = pointers.stream().mapToLong(repoint).sum();
        pointers.forEach(pointer -> pointer.facts()
                .checkNoneLeft(session, "select from " + pointer.relation() + " t, " + misplaced(pointer)));
        deleteMarked();
        return moved;
    }

    private void flush() {
        if (!begun) {
            begun = true;
            session.update("create temp table if not exists " + MOVED
                    + " (member bigint, id bigint, since timestamptz, to_delete boolean) on commit drop");
        }
        session.copyIn("copy " + MOVED + " from stdin", CopyText.of(noted));
        noted.clear();
    }

    /** For each version that a lookup can pick, the times at which it does: the SQL twin of {@link VersionSelector}. */
    private void findSpans() {
        VersionColumns system = dimension.system();
        session.update("analyze " + MOVED);
        session.update("drop table if exists " + SPAN);
        session.update("""
                create temp table %1$s on commit drop as
                select m.member, m.id, case when row_number() over w > 1 then %2$s else '-infinity' end as starts, lead(%2$s) over w as ends
                from %3$s m join %4$s t on t.%5$s = m.id where not m.to_delete and not %6$s
                window w as (partition by m.member order by %7$s)""".formatted(
                SPAN, system.start(), MOVED, dimension.table().sql(), surrogate(), system.isEmpty(), system.inTime()));
        session.update("analyze " + SPAN);
    }

    private boolean keepNeededMembers(List<FactForeignKey> pointers) {
        String orphans = "select m.member, m.id from %s m where not exists (select from %s s where s.member = m.member)"
                .formatted(MOVED, SPAN);
        if (pointers.isEmpty() || !session.exists(orphans)) {
            return false;
        }
        String used = pointers.stream()
                .map(pointer -> "select " + pointer.column() + " from " + pointer.relation())
                .collect(joining(" union all "));
        String needed = "select min(id) from (%s) o where id in (%s) group by member".formatted(orphans, used);
        if (!session.exists(needed)) {
            return false;
        }
        placeholders = new OrphanedMembers(session, dimension, MOVED).keep(needed);
        return true;
    }

    private String repointing(FactForeignKey pointer) {
        return "update %s t set %s = s.id from %s".formatted(pointer.relation(), pointer.column(), misplaced(pointer));
    }

    /**
     * Joins each fact {@code t} that is on the wrong version {@code m} to the right one, {@code s}. A fact with no time stays
     * on its version for as long as that can be picked, and then takes the newest.
     */
    private static String misplaced(FactForeignKey pointer) {
        return """
            (select m.*, own.id is null as gone from %3$s m left join %4$s own on own.id = m.id) m join %4$s s using (member)
            where t.%1$s = m.id and s.id <> m.id
              and case when %2$s is null then m.gone and s.ends is null
                  else (m.gone or %2$s >= m.since) and %2$s >= s.starts and (s.ends is null or %2$s < s.ends) end""".formatted(pointer.column(), pointer.time(), MOVED, SPAN);
    }

    private void deleteMarked() {
        String heirs =
                "select m.id as gone, s.id as kept from %s m join %s s using (member) where m.to_delete and s.ends is null"
                        .formatted(MOVED, SPAN);
        new FactMoves(session).forward(dimension.feed().name(), heirs);
        long toDelete = session.number("select count(*) from " + MOVED + " where to_delete");
        if (toDelete > 0) {
            String delete = "delete from %s t where t.%s in (select id from %s where to_delete)"
                    .formatted(dimension.table().sql(), surrogate(), MOVED);
            dimension.table().expecting(toDelete).accept(UndoDelete.run(session, dimension.table(), delete));
        }
    }

    private String surrogate() {
        return dimension.system().surrogate().orElseThrow().sql();
    }
}
