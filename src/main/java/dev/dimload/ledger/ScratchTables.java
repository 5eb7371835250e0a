package dev.dimload.ledger;

import dev.dimload.warehouse.Catalog;
import dev.dimload.warehouse.Session;
import dev.dimload.warehouse.Table;
import dev.dimload.warehouse.TableColumn;
import java.util.Collection;

/** Empty copies of a feed's table, for a replay to load. Nobody else sees one, since it is dropped before the commit. */
public final class ScratchTables {
    private ScratchTables() {}

    /** Only the columns in {@code filled} keep their defaults and their NOT NULL, so that no other sequence is drawn on. */
    public static Table create(Session session, Table live, Collection<TableColumn> filled) {
        String name = "dimload.replay_" + session.number("select pg_backend_pid()");
        session.update("create unlogged table " + name + " (like " + live.sql() + " including defaults)");
        for (TableColumn column : live.columns()) {
            if (!filled.contains(column)) {
                session.update("alter table %1$s alter %2$s drop default, alter %2$s drop not null"
                        .formatted(name, column.sql()));
            }
        }
        if (live.owned()) {
            session.update("alter table " + name + " add constraint " + Catalog.MARK + " check (true)");
        }
        return Catalog.find(session, session.number("select ?::regclass::oid::bigint", name))
                .orElseThrow();
    }

    public static void drop(Session session, Table scratch) {
        session.update("drop table " + scratch.sql());
    }
}
