package dev.dimload.action.replay;

import dev.dimload.dimension.table.DimensionTable;
import dev.dimload.warehouse.Session;
import dev.dimload.warehouse.Sql;
import dev.dimload.warehouse.TableColumn;
import java.util.List;

/** Leaves out of a merge the members that a replay has rebuilt exactly, down to their surrogate keys. Most are. */
final class DifferingMembers {
    private DifferingMembers() {}

    /** A query for the keys of the other members, of either table. */
    static String query(Session session, DimensionTable live, DimensionTable rebuilt) {
        String mayDiffer = live.system()
                .surrogate()
                .filter(id -> live.table().uniqueKey().equals(List.of(id.name())))
                .map(id -> live.sql("{id} in (select id from {})", differingRows(session, live, rebuilt)))
                .orElse("true");
        String key = Sql.list(live.key().columns(), TableColumn::sql);
        String both = live.sql("select {} from {table} t where {isMember} and {}", key, mayDiffer)
                + rebuilt.sql(" union all select {} from {table} t where {}", key, mayDiffer);
        return live.sql("select distinct on ({key}) {keyTexts} from ({}) t", both);
    }

    /** A temporary table with the surrogate keys of the rows that only one table has like that. */
    private static String differingRows(Session session, DimensionTable live, DimensionTable rebuilt) {
        List<TableColumn> columns = live.writtenColumns();
        String rows = "(select {id} as dimload_id, {isCurrent} as dimload_current, {} from {table} t)";
        String names = Sql.list(columns, TableColumn::sql);
        String ids = session.temporaryTable("""
                select dimload_id as id from %s l full join %s s using (dimload_id)
                where not record_image_eq(row(l.dimload_current, %s), row(s.dimload_current, %s))""".formatted(
                        live.sql(rows, names),
                        rebuilt.sql(rows, names),
                        Sql.list(columns, column -> "l." + column.sql()),
                        Sql.list(columns, column -> "s." + column.sql())));
        session.update("analyze " + ids);
        return ids;
    }
}
