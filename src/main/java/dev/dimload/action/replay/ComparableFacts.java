package dev.dimload.action.replay;

import dev.dimload.dimension.keys.FactForeignKey;
import dev.dimload.dimension.keys.TrackedDimension;
import dev.dimload.feed.DimensionFeed;
import dev.dimload.feed.FactFeed;
import dev.dimload.feed.file.Feeds;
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

    /** By their members in those {@code dimensions}, and by their versions in the others. */
    static ComparableFacts of(Session session, Feeds feeds, FactFeed feed, Predicate<String> dimensions) {
        Map<String, String> byColumn = new HashMap<>();
        for (FactForeignKey key : FactForeignKey.ofFacts(session, feed.name())) {
            if (feeds.find(key.link().dimension()).orElse(null) instanceof DimensionFeed dimension
                    && dimensions.test(dimension.name())) {
                TrackedDimension.follow(session, dimension)
                        .table()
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
