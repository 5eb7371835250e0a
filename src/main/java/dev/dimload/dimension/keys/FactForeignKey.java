package dev.dimload.dimension.keys;

import dev.dimload.dimension.table.VersionColumns;
import dev.dimload.ledger.FactBlocks;
import dev.dimload.ledger.FactLinks;
import dev.dimload.ledger.FactMoves;
import dev.dimload.ledger.FeedState;
import dev.dimload.ledger.FeedStates;
import dev.dimload.ledger.KnownTables;
import dev.dimload.ledger.KnownTables.KnownTable;
import dev.dimload.load.TrackedTable;
import dev.dimload.problem.WrongSetup;
import dev.dimload.warehouse.Catalog;
import dev.dimload.warehouse.Locks;
import dev.dimload.warehouse.Session;
import dev.dimload.warehouse.Table;
import dev.dimload.warehouse.TableDdl;
import dev.dimload.warehouse.TimeColumn;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.apache.commons.lang3.StringUtils;

/**
 * A fact column that holds a dimension's surrogate keys. A dimension's own lookup column counts as one, with each
 * version as a fact at its start.
 *
 * @param relation SQL for the facts' table, or for a copy of some of its rows
 * @param column SQL for the column
 * @param time SQL for a fact's time, over the relation as {@code t}
 */
public record FactForeignKey(FactLinks.Link link, Table facts, String relation, String column, String time) {

    /** The high-water mark of a dimension that does not date its rows, which always take the newest version. */
    static final Instant AFTER_ALL_HISTORY = Instant.parse("9999-01-01T00:00:00Z");

    /** Those whose table is still there, under whatever names. */
    public static List<FactForeignKey> all(Session session, String dimension) {
        return new FactLinks(session)
                .toDimension(dimension).stream()
                        .map(FactLinks.Link::factFeed)
                        .distinct()
                        .flatMap(feed -> ofFacts(session, feed).stream())
                        .filter(foreignKey -> foreignKey.link().dimension().equals(dimension))
                        .sorted(Comparator.comparing(
                                foreignKey -> foreignKey.link().column()))
                        .toList();
    }

    /** The same, with their tables locked for changes. */
    public static List<FactForeignKey> lockAll(Session session, String dimension) {
        List<FactForeignKey> all = all(session, dimension);
        Locks.writeFacts(session, all.stream().map(key -> key.facts().name()).toList());
        for (FactForeignKey key : all) {
            key.facts().checkNoObstacle();
            checkMovable(key.facts(), key.link().column());
            TableDdl.allowChanges(session, key.facts());
        }
        return all;
    }

    /** For a column that holds a dimension's surrogate keys. */
    public static void checkMovable(Table facts, String column) {
        if (facts.layout().isDistributedBy(column)) {
            throw new WrongSetup(
                    "%s is distributed by %s, which Citus cannot change when a late row gives a fact another version; choose another column with alter_distributed_table",
                    facts.name(), column);
        }
    }

    public static List<FactForeignKey> ofFacts(Session session, String feed) {
        Optional<KnownTable> known = new KnownTables(session).ofFeed(feed);
        Optional<Table> facts = known.map(KnownTable::oid).flatMap(oid -> Catalog.find(session, oid));
        if (facts.isEmpty()) {
            return List.of();
        }
        TrackedTable.followColumns(session, known.orElseThrow(), facts.get(), List.of());
        return new FactLinks(session)
                .ofFacts(feed).stream()
                        .flatMap(link ->
                                of(link, facts.get(), known.orElseThrow().holdsFacts()).stream())
                        .toList();
    }

    /** A dimension's row always has a time, so that the order of files cannot decide which version it points at. */
    private static Optional<FactForeignKey> of(FactLinks.Link link, Table facts, boolean holdsFacts) {
        String time = Optional.ofNullable(link.time())
                .flatMap(facts::column)
                .map(column -> new TimeColumn(column, link.zone()).instantSql())
                .map(instant -> holdsFacts ? instant : "coalesce(" + instant + ", '-infinity')")
                .orElse(holdsFacts ? "null::timestamptz" : "'infinity'::timestamptz");
        return facts.column(link.column())
                .map(column -> new FactForeignKey(link, facts, facts.sql(), column.sql(), time));
    }

    /** Whether any fact has a key, as {@code f.id}, that meets this condition. */
    boolean holds(Session session, String condition) {
        return session.exists(keys(condition));
    }

    /** A query for those keys. They are made distinct first, since Citus can then join them to a table of any layout. */
    String keys(String condition) {
        String sql = "select f.id from (select distinct %s as id from %s) f where f.id <> %d and %s";
        return sql.formatted(column, relation, VersionColumns.UNKNOWN, condition);
    }

    /** The same column in a copy of some of the facts. */
    FactForeignKey in(String copy) {
        return new FactForeignKey(link, facts, copy, column, time);
    }

    /** The same in a copy of the facts that the loads in force since this one have overwritten or removed. */
    FactForeignKey inReplacedSince(Session session, long load) {
        List<Long> loads = new FeedStates(session, link.factFeed())
                .all().stream().map(FeedState::load).filter(id -> id > load).toList();
        String copy =
                new FactBlocks(session, facts).unpack(loads, FactBlocks.Effect.UPDATED, FactBlocks.Effect.REMOVED);
        new FactMoves(session).followForwarding(link, copy);
        return in(copy);
    }

    /** The fact feed, without the mark of a history that was set aside. */
    public String feed() {
        return StringUtils.substringBefore(link.factFeed(), " ");
    }

    public String name() {
        return facts.name() + "." + link.column();
    }
}
