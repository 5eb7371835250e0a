package dev.dimload.action.replay;

import static java.util.stream.Collectors.joining;

import dev.dimload.dimension.keys.FactForeignKey;
import dev.dimload.dimension.keys.TrackedDimension;
import dev.dimload.dimension.table.DimensionTable;
import dev.dimload.feed.file.Feeds;
import dev.dimload.ledger.FactMoves;
import dev.dimload.warehouse.Session;
import dev.dimload.warehouse.Sql;
import dev.dimload.warehouse.Table;
import dev.dimload.warehouse.TableColumn;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/**
 * Spells facts so that a stored one equals the ledger's copy of it. One with no time is known by its member, since a repair
 * may have given it another version than the copy has.
 */
final class ComparableFacts {
    private final Map<String, String> memberByColumn = new HashMap<>();
    private final List<String> starts = new ArrayList<>();

    private ComparableFacts(Session session, Feeds feeds, String feed, Predicate<String> byMember) {
        for (FactForeignKey key : FactForeignKey.ofFacts(session, feed)) {
            if (byMember.test(key.link().dimension())) {
                TrackedDimension.tableOf(session, feeds, key.link().dimension())
                        .ifPresent(dimension -> add(key, versionsOf(session, dimension)));
            }
        }
    }

    static ComparableFacts byMember(Session session, Feeds feeds, String feed) {
        return new ComparableFacts(session, feeds, feed, dimension -> true);
    }

    /** By their members in the dimensions that have been rewritten since this load, and by their versions in the others. */
    static ComparableFacts since(Session session, Feeds feeds, String feed, long load) {
        return new ComparableFacts(
                session, feeds, feed, dimension -> new FactMoves(session).wasRewrittenSince(dimension, load));
    }

    /** SQL for the text of these columns of the row {@code t}. */
    String rowText(List<TableColumn> columns) {
        return Sql.rowText(Sql.list(columns, column -> memberByColumn.getOrDefault(column.sql(), "t." + column.sql())));
    }

    /** The start of an order, which puts the rows {@code t} with the later versions first. */
    String latestVersionsFirst() {
        return starts.stream().map(start -> start + " desc, ").collect(joining());
    }

    private void add(FactForeignKey key, String versions) {
        String ofVersion = "from %s v where v.id = t.%s limit 1".formatted(versions, key.column());
        memberByColumn.put(
                key.column(),
                "case when %s is null then (select v.member %s) else t.%s::text end"
                        .formatted(key.time(), ofVersion, key.column()));
        starts.add("(select v.starts " + ofVersion + ")");
    }

    /**
     * It is probed for each fact, so a table with no index on its surrogate key is copied. So is one on Citus, which would
     * send an update of a scratch table to the workers if that named it.
     */
    private static String versionsOf(Session session, DimensionTable dimension) {
        String query = dimension.sql(
                "select t.{surrogate} as id, row({key})::text as member, {start} as starts from {table} t");
        Table table = dimension.table();
        String surrogate = dimension.system().surrogate().orElseThrow().name();
        if (table.isIndexedOn(List.of(surrogate)) && !table.layout().isOnCitus()) {
            return "(" + query + ")";
        }
        String copy = session.temporaryTable(query);
        session.update("create index on " + copy + " (id)");
        session.update("analyze " + copy);
        return copy;
    }
}
