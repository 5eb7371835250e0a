package dev.dimload.fact;

import static java.util.stream.Collectors.joining;

import dev.dimload.dimension.DimensionTable;
import dev.dimload.dimension.Repointing;
import dev.dimload.feed.DimensionFeed;
import dev.dimload.feed.FactFeed;
import dev.dimload.feed.file.Feeds;
import dev.dimload.ledger.FactBlocks;
import dev.dimload.ledger.FactBlocks.Kind;
import dev.dimload.ledger.FactLinks;
import dev.dimload.ledger.FeedState;
import dev.dimload.ledger.FeedStates;
import dev.dimload.ledger.Ledger;
import dev.dimload.load.TakenBack;
import dev.dimload.problem.Refusal;
import dev.dimload.warehouse.Catalog;
import dev.dimload.warehouse.Session;
import dev.dimload.warehouse.Sql;
import dev.dimload.warehouse.Table;
import dev.dimload.warehouse.TableColumn;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;

/** Takes a fact feed's latest load back out of its table. The placeholders that it made stay. */
public final class FactUndo {
    private final Session session;
    private final Table table;
    private final FeedState state;
    private final FactBlocks blocks;
    private final Map<FactLinks.Link, Repointing> moved = new LinkedHashMap<>();

    private FactUndo(Session session, FactFeed feed, Feeds feeds, Table table, FeedState state) {
        this.session = session;
        this.table = table;
        this.state = state;
        this.blocks = new FactBlocks(session, table);
        for (FactLinks.Link link : new FactLinks(session).ofFacts(feed.name())) {
            if (feed.dimensions().contains(link.dimension())
                    && feeds.named(link.dimension()) instanceof DimensionFeed dimension
                    && new Ledger(session).mayHaveChangedSince(dimension.name(), state.load())) {
                DimensionTable.find(session, dimension)
                        .ifPresent(found -> moved.put(link, new Repointing(session, found)));
            }
        }
    }

    /** Nothing where the feed has no load in force. */
    public static Optional<TakenBack> latest(Session session, FactFeed feed, Feeds feeds) {
        FactLoad.lock(session, feed, feeds);
        Optional<Table> found = Catalog.find(session, feed.table());
        return found.flatMap(table -> new FeedStates(session, feed.name())
                .latestFor(found, table.hasRows(session))
                .map(state -> new FactUndo(session, feed, feeds, table, state).undo()));
    }

    private TakenBack undo() {
        List<TableColumn> key = state.shape().key().stream()
                .map(name -> table.column(name).orElseThrow(() -> new Refusal(table.lacks(name))))
                .toList();
        long removed = reverse(Kind.ADDED, (rows, columns) -> delete(rows, key.isEmpty() ? columns : key));
        long restored = reverse(
                Kind.UPDATED,
                (rows, columns) -> "update %s t set %s from %s o where %s"
                        .formatted(
                                table.sql(),
                                Sql.list(columns, column -> column.sql() + " = o." + column.sql()),
                                rows,
                                key.stream()
                                        .map(column -> "t." + column.sql() + " = o." + column.sql())
                                        .collect(joining(" and "))));
        restored += reverse(
                Kind.REMOVED,
                (rows, columns) -> "insert into %1$s (%2$s) overriding system value select %2$s from %3$s"
                        .formatted(table.sql(), Sql.list(columns, TableColumn::sql), rows));
        return new TakenBack(state.load(), removed, restored, 0, 0);
    }

    /** Runs a statement over the load's rows of one kind, and refuses unless it reaches each of them. */
    private long reverse(Kind kind, BiFunction<String, List<TableColumn>, String> statement) {
        Optional<List<TableColumn>> columns = blocks.columns(state.load(), kind);
        if (columns.isEmpty()) {
            return 0;
        }
        String rows = blocks.unpack(List.of(state.load()), kind);
        moved.forEach((link, dimension) -> {
            if (!dimension.realign(link, table, rows) && kind != Kind.ADDED) {
                throw new Refusal("the facts to put back point at members that " + link.dimension()
                        + " no longer has, so undo cannot be exact; nothing was undone");
            }
        });
        long count = session.number("select count(*) from " + rows);
        if (session.update(statement.apply(rows, columns.get())) != count) {
            throw new Refusal("rows that load " + state.load() + " wrote to " + table.name()
                    + " have been changed or removed since, so undo cannot be exact; nothing was undone");
        }
        return count;
    }

    /** Of stored rows that are alike in these columns, as many go as the load added. */
    private String delete(String rows, List<TableColumn> columns) {
        return """
                delete from %1$s d using (
                    select s.tableoid, s.ctid, added.times, row_number() over (partition by s.line order by s.ctid desc) as nth
                    from (select t.tableoid, t.ctid, %2$s as line from %1$s t) s
                    join (select %2$s as line, count(*) as times from %3$s t group by 1) added using (line)) found
                where d.tableoid = found.tableoid and d.ctid = found.ctid and found.nth <= found.times""".formatted(
                table.sql(), "row(" + Sql.list(columns, column -> "t." + column.sql()) + ")::text collate \"C\"", rows);
    }
}
