package dev.dimload.dimension.table;

import static java.util.stream.Collectors.joining;

import dev.dimload.feed.Column;
import dev.dimload.feed.DimensionFeed;
import dev.dimload.history.Rules;
import dev.dimload.ledger.EarlierLoads;
import dev.dimload.warehouse.KeyColumns;
import dev.dimload.warehouse.Session;
import dev.dimload.warehouse.Sql;
import dev.dimload.warehouse.Table;
import dev.dimload.warehouse.TableColumn;
import java.util.List;
import java.util.stream.Stream;

/**
 * A feed bound to its table.
 *
 * @param slots the table's column for each slot of the rules
 * @param read the feed's column for each slot of an observation
 */
public record DimensionTable(
        DimensionFeed feed,
        Table table,
        KeyColumns key,
        Rules rules,
        List<TableColumn> slots,
        List<Column> read,
        VersionColumns system,
        AuditColumns audit) {

    /** Every column that a load fills: those of the slots, and then those that date and flag a version. */
    public List<TableColumn> writtenColumns() {
        return Stream.concat(slots.stream(), system.columns().stream()).toList();
    }

    public List<String> slotNames() {
        return slots.stream().map(TableColumn::name).toList();
    }

    /** SQL for the rows that belong to a member: not the unknown member, nor any other row without a key. */
    public String isMember() {
        return system.isMember()
                + key.columns().stream()
                        .map(column -> " and t." + column.sql() + " is not null")
                        .collect(joining());
    }

    /** A query for each row that a lookup can pick: its key's parts, its surrogate key and whether it is a placeholder. */
    public String pickableKeys() {
        return "select %s, %s, %s from %s t where %s and not %s"
                .formatted(
                        Sql.list(key.columns(), TableColumn::text),
                        system.id(),
                        system.isInferred(),
                        table.sql(),
                        isMember(),
                        system.isEmpty());
    }

    public boolean hasRows(Session session) {
        return session.exists(
                "select from %s t where %s and not %s".formatted(table.sql(), isMember(), system.isInferred()));
    }

    public EarlierLoads earlierLoads(Session session) {
        return new EarlierLoads(session, rules, slotNames());
    }

    /** Whether a member that was really loaded has a value in this column. */
    public boolean holdsValues(Session session, String column) {
        return session.exists("select from %s t where %s and not %s and t.%s is not null"
                .formatted(table.sql(), isMember(), system.isInferred(), Sql.name(column)));
    }
}
