package dev.dimload.action.replay;

import dev.dimload.dimension.keys.FactForeignKey;
import dev.dimload.dimension.keys.TrackedDimension;
import dev.dimload.feed.file.Feeds;
import dev.dimload.ledger.FactMoves;
import dev.dimload.warehouse.Session;
import dev.dimload.warehouse.Sql;
import dev.dimload.warehouse.TableColumn;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/**
 * Spells facts so that a stored one equals the ledger's copy of it. One with no time is known by its member, where nothing
 * says which version the copy should have by now.
 *
 * @param memberByColumn SQL for that, in place of each lookup's column
 */
record ComparableFacts(Map<String, String> memberByColumn) {
    private static final String MEMBER =
            "case when {} is null then (select m.key from (select t.{surrogate} as id, row({key})::text as key from {table} t) m where m.id = t.{} limit 1) else t.{}::text end";

    static final ComparableFacts BY_VERSION = new ComparableFacts(Map.of());

    static ComparableFacts byMember(Session session, Feeds feeds, String feed) {
        return of(session, feeds, feed, dimension -> true);
    }

    /** By their members in the dimensions that have been rewritten since this load, and by their versions in the others. */
    static ComparableFacts since(Session session, Feeds feeds, String feed, long load) {
        return of(session, feeds, feed, dimension -> new FactMoves(session).wasRewrittenSince(dimension, load));
    }

    private static ComparableFacts of(Session session, Feeds feeds, String feed, Predicate<String> byMember) {
        Map<String, String> byColumn = new HashMap<>();
        for (FactForeignKey key : FactForeignKey.ofFacts(session, feed)) {
            if (byMember.test(key.link().dimension())) {
                TrackedDimension.tableOf(session, feeds, key.link().dimension())
                        .ifPresent(table ->
                                byColumn.put(key.column(), table.sql(MEMBER, key.time(), key.column(), key.column())));
            }
        }
        return new ComparableFacts(byColumn);
    }

    /** SQL for the text of these columns of the row {@code t}. */
    String rowText(List<TableColumn> columns) {
        return Sql.rowText(Sql.list(columns, column -> memberByColumn.getOrDefault(column.sql(), "t." + column.sql())));
    }
}
