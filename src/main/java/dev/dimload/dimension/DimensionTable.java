package dev.dimload.dimension;

import static java.util.stream.Collectors.joining;

import dev.dimload.feed.Column;
import dev.dimload.feed.DimensionFeed;
import dev.dimload.history.Rules;
import dev.dimload.ledger.EarlierLoads;
import dev.dimload.ledger.FeedState;
import dev.dimload.ledger.FeedStates;
import dev.dimload.warehouse.Catalog;
import dev.dimload.warehouse.KeyProbe;
import dev.dimload.warehouse.Session;
import dev.dimload.warehouse.Sql;
import dev.dimload.warehouse.Table;
import dev.dimload.warehouse.TableColumn;
import java.util.List;
import java.util.Optional;

/**
 * A feed bound to its table.
 *
 * @param slots the table's column for each slot of the rules
 * @param read the feed's column for each slot of an observation
 */
public record DimensionTable(
        DimensionFeed feed,
        Table table,
        Rules rules,
        List<TableColumn> slots,
        List<Column> read,
        SystemCells system,
        Audit audit) {

    /** Refuses a feed that does not fit the table, or whose key has changed since the table was loaded. */
    public static Optional<DimensionTable> find(Session session, DimensionFeed feed) {
        return Catalog.find(session, feed.table()).map(table -> {
            new FeedStates(session, feed.name())
                    .latest()
                    .filter(state -> state.table().equals(table.name().toString())
                            && !state.hasKey(feed.key())
                            && table.hasRows(session))
                    .ifPresent(state -> state.checkKey(feed.name(), feed.key()));
            return Binding.of(feed, table);
        });
    }

    public List<TableColumn> key() {
        return slots.subList(0, rules.key().fields().size());
    }

    public List<String> slotNames() {
        return slots.stream().map(TableColumn::name).toList();
    }

    public boolean isIndexed() {
        return table.isIndexedOn(key(), rules.key().ignoresCase());
    }

    /** What to tell the owner of a table that has no index on its business key. */
    public String indexAdvice() {
        return table.name() + " has no index on its key, so each load scans it; this would help: "
                + KeyProbe.indexFor(table, key(), rules.key().ignoresCase());
    }

    /** SQL for the rows that belong to a member: not the unknown member, nor any other row without a key. */
    String isMember() {
        return system.isMember()
                + key().stream()
                        .map(column -> " and t." + column.sql() + " is not null")
                        .collect(joining());
    }

    /** SQL for the key, in the form in which keys are compared. */
    String comparableKey() {
        return Sql.list(key(), column -> KeyProbe.comparable(column, rules.key().ignoresCase()));
    }

    /** A query for each row that a lookup can pick: its key's parts, its surrogate key and whether it is a placeholder. */
    public String pickableKeys() {
        return "select %s, %s, %s from %s t where %s and not %s"
                .formatted(
                        Sql.list(key(), TableColumn::text),
                        system.id(),
                        system.isInferred(),
                        table.sql(),
                        isMember(),
                        system.isEmpty());
    }

    boolean hasRows(Session session) {
        return session.exists(
                "select from %s t where %s and not %s".formatted(table.sql(), isMember(), system.isInferred()));
    }

    EarlierLoads earlierLoads(Session session) {
        return new EarlierLoads(session, rules, slotNames());
    }

    Optional<FeedState> state(Session session) {
        return new FeedStates(session, feed.name()).latestFor(Optional.of(table), hasRows(session));
    }
}
