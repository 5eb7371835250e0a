package dev.dimload.warehouse;

import dev.dimload.problem.Refusal;
import java.sql.ResultSet;
import java.sql.SQLException;

/** A delete for undo, which must destroy nothing that is not the load's. */
public final class UndoDelete {
    /** A foreign key that merely forbids the delete needs no help. */
    private static final String CASCADES = """
            select k.conrelid::regclass::text,
                   (select string_agg(format('r.%I = gone.%I', mine.attname, theirs.attname), ' and ')
                    from unnest(k.conkey, k.confkey) as u(mine, theirs), pg_attribute mine, pg_attribute theirs
                    where (mine.attrelid, mine.attnum) = (k.conrelid, u.mine) and (theirs.attrelid, theirs.attnum) = (k.confrelid, u.theirs)),
                   row_security_active(k.conrelid),
                   coalesce(pg_partition_root(k.conrelid), k.conrelid) = coalesce(pg_partition_root(k.confrelid), k.confrelid)
            from pg_constraint k
            where k.contype = 'f' and k.confdeltype in ('c', 'n', 'd') and k.conparentid = 0
              and (k.confrelid = ?::oid or k.confrelid in (select relid from pg_partition_tree(?::oid)))
            order by 1""";

    /** Where row security hides some of its rows, any of them may refer to a deleted one. */
    private record Cascade(String table, String join, boolean hidesRows, boolean isSameTable) {
        static Cascade read(ResultSet row) throws SQLException {
            return new Cascade(row.getString(1), row.getString(2), row.getBoolean(3), row.getBoolean(4));
        }

        String referringRows() {
            String staying = " where (r.tableoid, r.ctid) not in (select dimload_table, dimload_row from gone)";
            return hidesRows
                    ? "select 1 from gone"
                    : "select 1 from " + table + " r join gone on " + join + (isSameTable ? staying : "");
        }
    }

    private UndoDelete() {}

    /** Deletes the rows, and tells how many went. */
    public static long run(Session session, RowFilter rows) {
        checkNoCascade(session, rows);
        return session.update(rows.delete(), rows.parameters().toArray());
    }

    private static void checkNoCascade(Session session, RowFilter rows) {
        Table table = rows.table();
        String gone =
                "with gone as (select t.*, t.tableoid as dimload_table, t.ctid as dimload_row" + rows.from() + ") ";
        for (Cascade cascade : session.list(CASCADES, Cascade::read, table.oid(), table.oid())) {
            if (session.exists(gone + cascade.referringRows(), rows.parameters().toArray())) {
                throw new Refusal(
                        "%1$s refers to rows that undo would remove from %2$s, and its foreign key would delete or change those of %1$s; remove or re-point them first",
                        cascade.table(), table.name());
            }
        }
    }
}
