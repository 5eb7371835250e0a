package dev.dimload.warehouse;

import dev.dimload.problem.Refusal;
import dev.dimload.value.MessageText;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** The stored rows that a query has picked, one by one, so that a change reaches just so many of those that are alike. */
public final class PickedRows {

    private final Session session;
    private final RowAddress address;
    private final Table table;
    private final String picked;
    private final String addresses;

    private PickedRows(Session session, RowAddress address, String picked) {
        this.session = session;
        this.address = address;
        this.table = address.table();
        this.picked = picked;
        this.addresses = address.tellsRowsApart()
                ? picked
                : temporary(
                        session, "select distinct on (%s) * from %s".formatted(Sql.rowText(address.names()), picked));
    }

    /** The query gives each row's address, as {@link RowAddress#selected} names it, and any new values by their columns' names. */
    public static PickedRows pick(Session session, RowAddress address, String query, Object... parameters) {
        return new PickedRows(session, address, temporary(session, query, parameters));
    }

    public long count() {
        return session.number("select count(*) from " + picked);
    }

    /** Where an address does not tell rows apart, also those that are exactly like a picked one. */
    public RowFilter filter() {
        // Citus joins a plain table to a reference table only from a simple subquery.
        return new RowFilter(table, "(select * from " + addresses + ") p", address.matches(), List.of());
    }

    /** As {@link UndoDelete#run} does. Tells how many rows went. */
    public long delete() {
        return address.tellsRowsApart() ? UndoDelete.run(session, filter()) : deleteAlikeAndPutBackOthers();
    }

    /** Gives the rows their new values in these columns, and tells how many it reached. */
    public long update(List<TableColumn> columns) {
        if (!address.tellsRowsApart()) {
            long reached = deleteAlikeAndPutBackOthers();
            insert(column -> columns.contains(column) ? column.sql() : address.nameOf(column), picked);
            return reached;
        }
        List<TableColumn> set = new ArrayList<>(columns);
        for (TableColumn column : columns) {
            if (table.layout().isDistributedBy(column.name())) {
                checkUnchanged(column);
                set.remove(column);
            }
        }
        return set.isEmpty()
                ? count()
                : session.update(filter().update(Sql.list(set, column -> column.sql() + " = p." + column.sql())));
    }

    private void checkUnchanged(TableColumn distributedBy) {
        String changed = "select %s%s and t.%3$s is distinct from p.%3$s limit 1"
                .formatted(distributedBy.text(), filter().from(), distributedBy.sql());
        session.text(changed).ifPresent(value -> {
            throw new Refusal(
                    "a row of %s would need another %s than %s, but Citus cannot change the column that a table is distributed by; distribute it by a column that stays",
                    table.name(), distributedBy.name(), MessageText.value(value));
        });
    }

    /** No statement can reach only some of the rows that are exactly alike, so all go, and those too many come back. */
    private long deleteAlikeAndPutBackOthers() {
        String gone = temporary(session, "select t.*" + filter().from());
        long deleted = UndoDelete.run(session, filter());
        table.expecting(session.number("select count(*) from " + gone)).accept(deleted);
        String others = """
                (select gone.* from (select *, %1$s as dimload_row, row_number() over (partition by %1$s) as dimload_nth from %2$s) gone
                 join (select %3$s as dimload_row, count(*) as times from %4$s group by 1) picked using (dimload_row)
                 where dimload_nth > picked.times) others""".formatted(
                        Sql.rowText(Sql.list(table.columns(), TableColumn::sql)),
                        gone,
                        Sql.rowText(Sql.list(table.columns(), address::nameOf)),
                        picked);
        return deleted - insert(TableColumn::sql, others);
    }

    private long insert(Function<TableColumn, String> value, String rows) {
        List<TableColumn> columns = table.storedColumns();
        return session.update("insert into %s (%s) overriding system value select %s from %s"
                .formatted(table.sql(), Sql.list(columns, TableColumn::sql), Sql.list(columns, value), rows));
    }

    private static String temporary(Session session, String query, Object... parameters) {
        String name = session.temporaryTable(query, parameters);
        session.update("analyze " + name);
        return name;
    }
}
