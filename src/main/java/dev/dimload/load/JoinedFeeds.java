package dev.dimload.load;

import static java.util.stream.Collectors.joining;

import dev.dimload.feed.DimensionFeed;
import dev.dimload.feed.Feed;
import dev.dimload.feed.RowFeed;
import dev.dimload.feed.SqlText;
import dev.dimload.feed.TableName;
import dev.dimload.feed.file.Feeds;
import dev.dimload.problem.Problems;
import dev.dimload.problem.Refusal;
import dev.dimload.source.query.Transform;
import dev.dimload.value.MessageText;
import dev.dimload.warehouse.Catalog;
import dev.dimload.warehouse.Session;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The other feeds whose tables a feed's transform reads, by name or through views.
 *
 * @param withoutTable those of them whose table is not there yet
 */
public record JoinedFeeds(List<Feed> all, List<Feed> withoutTable) {
    private static final String UNDEFINED_TABLE = "42P01";

    public static JoinedFeeds of(Session session, Feeds feeds, RowFeed feed) {
        List<TableName> read = tablesOf(session, feed);
        List<Feed> joined = feeds.all().stream()
                .filter(other -> !other.name().equals(feed.name()))
                .filter(other ->
                        relationsOf(other).anyMatch(relation -> read.stream().anyMatch(relation::mayBe)))
                .toList();
        return new JoinedFeeds(
                joined,
                joined.stream()
                        .filter(other -> relationsOf(other)
                                .anyMatch(relation ->
                                        Catalog.oidOf(session, relation).isEmpty()))
                        .toList());
    }

    /** For messages: the tables that the transform reads, whether a feed loads them or not, and the users' functions that may read any. */
    public static List<String> namesOfSources(Session session, RowFeed feed) {
        Map<Long, String> tables = new LinkedHashMap<>();
        for (TableName table : tablesOf(session, feed)) {
            Catalog.oidOf(session, table).ifPresent(oid -> tables.putIfAbsent(oid, table.toString()));
        }
        Stream<String> functions = Stream.ofNullable(feed.source().transform())
                .flatMap(sql -> Catalog.changingFunctions(session, SqlText.callsIn(sql)).stream());
        return Stream.concat(tables.values().stream(), functions.map(name -> name + "()"))
                .toList();
    }

    private static List<TableName> tablesOf(Session session, RowFeed feed) {
        String transform = feed.source().transform();
        List<TableName> named = transform == null ? List.of() : SqlText.tablesIn(transform);
        List<TableName> read = new ArrayList<>(named);
        named.forEach(name -> read.addAll(Catalog.behindView(session, name)));
        return read;
    }

    /** Says so if the transform failed only because another feed has yet to create its table. */
    public Optional<String> awaitedTable(SQLException failure) {
        String reason = Problems.reason(failure).toLowerCase(Locale.ROOT);
        return withoutTable.stream()
                .filter(other -> UNDEFINED_TABLE.equals(failure.getSQLState())
                        && reason.contains(other.table().name().toLowerCase(Locale.ROOT)))
                .findFirst()
                .map(other -> "source.transform reads %s, which is not there until the feed %s has loaded"
                        .formatted(other.table(), other.name()));
    }

    private static Stream<TableName> relationsOf(Feed feed) {
        return feed instanceof DimensionFeed dimension && dimension.views()
                ? Stream.of(feed.table(), dimension.currentView(), dimension.asIsView())
                : Stream.of(feed.table());
    }

    /** A join that finds nothing at all most likely came before the rows that it needs. */
    void refuseEmptyJoin(Transform.Result result) {
        if (!all.isEmpty()) {
            result.rows().close();
            throw new Refusal(
                    "the transform left none of its %s, perhaps because what it reads of %s has not come yet; load it again after that, or if no row is meant to stay, with --force",
                    MessageText.count(result.incoming(), "row"),
                    all.stream().map(Feed::name).collect(joining(" and ")));
        }
    }
}
