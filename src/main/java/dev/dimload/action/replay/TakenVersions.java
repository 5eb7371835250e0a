package dev.dimload.action.replay;

import dev.dimload.dimension.keys.FactForeignKey;
import dev.dimload.dimension.load.MemberBatches;
import dev.dimload.dimension.table.DimensionJournal;
import dev.dimload.dimension.table.DimensionTable;
import dev.dimload.history.JournalEntry;
import dev.dimload.history.Values;
import dev.dimload.history.Version;
import dev.dimload.history.VersionSelector;
import dev.dimload.ledger.Journal;
import dev.dimload.source.CopyText;
import dev.dimload.warehouse.Results;
import dev.dimload.warehouse.Session;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Which of its member's versions a fact with no time has, by the load that brought it. It leaves out the members that have
 * only one.
 */
final class TakenVersions {
    private final Session session;
    private final Journal journal;
    private final String relation;

    /** Each version that no fact can take, beside its member's newest. */
    private final String emptied;

    TakenVersions(Session session, DimensionTable dimension) {
        this.session = session;
        this.journal = new DimensionJournal(session, dimension).journal();
        this.relation = session.temporaryTable(
                "select 0::bigint as member, 0::bigint as id, 0 as place, false as is_of_others, 'empty'::int8range as loads limit 0");
        this.emptied = session.temporaryTable("select 0::bigint as id, 0::bigint as newest limit 0");
    }

    static TakenVersions ofAll(Session session, DimensionTable dimension) {
        return ofStored(session, dimension, "true");
    }

    /** Of the members that the facts in this temporary table point at. */
    static TakenVersions ofMembersIn(Session session, DimensionTable dimension, FactForeignKey key, String facts) {
        return ofStored(session, dimension, dimension.sql("t.{surrogate} in (select {} from {})", key.column(), facts));
    }

    private static TakenVersions ofStored(Session session, DimensionTable dimension, String condition) {
        TakenVersions taken = new TakenVersions(session, dimension);
        String keys = dimension.sql(
                "select distinct on ({key}) {keyTexts} from {table} t where {isMember} and {}", condition);
        new MemberBatches(session, dimension, false).forEach(keys, (batch, rows) -> taken.add(rows, Long.MAX_VALUE));
        return taken;
    }

    /** A temporary table in which each version's {@code id} has its {@code member}, and some ranges of {@code loads}. */
    String relation() {
        session.update("analyze " + relation);
        return relation;
    }

    /**
     * A relation: a fact of these {@code loads} that has the version {@code held} belongs on {@code wanted}. None moves on
     * to a version that another program added, since that may have come after it.
     */
    String moves() {
        return """
                (select h.id as held, w.id as wanted, w.loads from (select distinct member, id, place from %1$s) h
                 join %1$s w using (member) where w.id <> h.id and not (w.is_of_others and w.place > h.place))""".formatted(relation());
    }

    /** Puts the newest version in place of each that is empty {@code after} a repair, as re-pointing has done for its facts. */
    void leaveEmptied(TakenVersions after) {
        session.update("update %s t set id = e.newest from %s e where t.id = e.id".formatted(relation, after.emptied));
    }

    /** Members whose rows are these once the dimension's loads before {@code end} have run. */
    void add(List<List<Version>> members, long end) {
        List<List<Version>> versioned = members.stream()
                .filter(rows -> VersionSelector.candidates(rows).size() > 1)
                .toList();
        if (versioned.isEmpty()) {
            return;
        }
        List<Values> keys = versioned.stream().map(rows -> rows.get(0).values()).toList();
        Iterator<List<Journal.Line>> lines = journal.recallSince(keys, 0).iterator();
        List<@Nullable String[]> ranges = new ArrayList<>();
        for (List<Version> rows : versioned) {
            List<JournalEntry> entries = lines.next().stream()
                    .map(Journal.Line::entry)
                    .filter(entry -> entry.load() < end)
                    .toList();
            addRanges(rows, entries, ranges);
        }
        session.copyIn("copy " + relation + " from stdin", CopyText.of(ranges));
        List<@Nullable String[]> empty =
                versioned.stream().flatMap(TakenVersions::emptiedOf).toList();
        session.copyIn("copy " + emptied + " from stdin", CopyText.of(empty));
    }

    private static Stream<@Nullable String[]> emptiedOf(List<Version> rows) {
        Version newest = VersionSelector.at(VersionSelector.candidates(rows), null);
        return rows.stream()
                .filter(Version::isEmpty)
                .map(row -> Results.row(Long.toString(row.id()), Long.toString(newest.id())));
    }

    private static void addRanges(List<Version> rows, List<JournalEntry> entries, List<@Nullable String[]> ranges) {
        List<Long> ids =
                VersionSelector.candidates(rows).stream().map(Version::id).toList();
        List<Long> ofOthers = VersionSelector.addedByOthers(rows, entries).stream()
                .map(Version::id)
                .toList();
        BiConsumer<Long, String> add = (id, loads) -> ranges.add(Results.row(
                ids.get(0).toString(),
                id.toString(),
                Integer.toString(ids.indexOf(id)),
                Boolean.toString(ofOthers.contains(id)),
                loads));
        List<Long> taken = VersionSelector.takenBefore(rows, entries).stream()
                .map(Version::id)
                .toList();
        long since = 0;
        for (int i = 0; i < entries.size(); i++) {
            if (!taken.get(i).equals(taken.get(i + 1))) {
                add.accept(taken.get(i), "[" + since + "," + entries.get(i).load() + ")");
                since = entries.get(i).load();
            }
        }
        add.accept(taken.get(entries.size()), "[" + since + ",)");
        ids.stream().filter(id -> !taken.contains(id)).forEach(id -> add.accept(id, "empty"));
    }
}
