package dev.dimload.action.replay;

import dev.dimload.value.MessageText;
import dev.dimload.warehouse.PickedRows;
import dev.dimload.warehouse.RowAddress;
import dev.dimload.warehouse.Session;
import dev.dimload.warehouse.Sql;
import dev.dimload.warehouse.TableColumn;
import java.util.List;

/**
 * Keeps a replay from overwriting or removing a fact's value that no load in force gave it. The table's rows are counted
 * against those that the loads wrote: a surplus row is someone else's, and a missing one was edited.
 *
 * @param loaded all the loads in force
 */
record FactOverwrites(
        Session session, LoadedFacts loaded, ComparableFacts comparable, RowAddress address, HandValueGuard guard) {
    /**
     * {@code changes} is a relation with the stored rows that are to change or go: each one's address, its columns,
     * and the row {@code dimload_after} with its new values in those of the feed.
     */
    void check(String changes) {

        // A load writes all its columns at once, so those that every load had stand or fall together.
        check(changes, loaded.alwaysFilled(), true);
        loaded.joinedLater().forEach(column -> check(changes, List.of(column), false));
    }

    /**
     * Where the columns are a {@code whole} fact, as many alike rows may go as the loads wrote. One column is not enough
     * to tell that, since a value that was typed beside a twin's would pass for the twin's.
     */
    private void check(String changes, List<TableColumn> columns, boolean whole) {
        if (columns.isEmpty() || !session.exists("select 1 from " + changes + " t where " + differ(columns))) {
            return;
        }
        String fact = comparable.rowText(loaded.identity());
        String cells = comparable.rowText(columns);
        // The same loads wrote each of these columns.
        String written = loaded.lastWritten(columns.get(0));
        // Facts are spelled only after the union, since Citus cannot look their members up beside a distributed table.
        String signed = "select %1$s, 1 as dimload_sign from %2$s t union all select %1$s, -1 from %3$s t"
                .formatted(
                        Sql.list(loaded.table().columns(), TableColumn::sql),
                        loaded.table().sql(),
                        written);
        String balance = session.temporaryTable("""
                select fact, cells, sum(sign) as surplus, count(*) filter (where sign < 0) as written,
                       min(sum(sign)) over (partition by fact) < 0 as edited
                from (select %s as fact, %s as cells, dimload_sign as sign from (%s) t) counted
                group by fact, cells having sum(sign) <> 0""".formatted(fact, cells, signed));
        session.update("analyze " + balance);
        String foreign = session.temporaryTable(
                """
                select * from (
                    select t.*, b.edited as dimload_edited, count(*) over (partition by b.fact, b.cells) > %s as dimload_too_many
                    from %s t join %s b on (b.fact, b.cells) = (%s, %s) where b.surplus > 0 and %s) t
                where dimload_too_many""".formatted(whole ? "b.written" : "0", changes, balance, fact, cells, differ(columns)));
        List<String> edited =
                session.texts("select concat_ws(', ', %s) from %s t where dimload_edited order by 1 limit %d"
                        .formatted(
                                Sql.list(guard.values().naming(), TableColumn::text),
                                foreign,
                                MessageText.MAX_LISTED + 1));
        if (!edited.isEmpty()) {
            throw Rebuild.handEdits(loaded.table(), edited);
        }
        for (TableColumn column : columns) {
            String losing = "select %s from %s t where %s".formatted(address.names(), foreign, differ(List.of(column)));
            if (session.exists(losing)) {
                guard.checkOverwrite(PickedRows.pick(session, address, losing).filter(), column, whole);
            }
        }
    }

    private static String differ(List<TableColumn> columns) {
        return TableColumn.rowText(columns) + " <> "
                + Sql.rowText(Sql.list(columns, column -> "(t.dimload_after)." + column.sql()));
    }
}
