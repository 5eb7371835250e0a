package dev.dimload.warehouse;

import dev.dimload.feed.Column;
import dev.dimload.feed.TableName;
import dev.dimload.problem.Outage;
import dev.dimload.problem.WrongSetup;
import dev.dimload.value.MessageText;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Creates and alters the tables that dimload owns. */
public final class TableDdl {
    private static final Logger LOG = LoggerFactory.getLogger(TableDdl.class);
    private static final String LOCK_NOT_AVAILABLE = "55P03";

    /** Other readers queue behind a request for the lock, so it is withdrawn after this long, and made again a second later. */
    private static final String LOCK_TIMEOUT = "250ms";

    private static final int LOCK_TRIES = 48;

    private TableDdl() {}

    /** Creates the table, and its schema if that is missing. The map goes from each column's name to its type. */
    public static Table create(Session session, TableName name, Map<String, String> columns, int fillFactor) {
        String schema = schemaFor(session, name);
        String definitions = Sql.list(columns.keySet(), column -> Sql.newName(column) + " " + columns.get(column));
        session.update("create table %s.%s (%s, constraint %s check (true)) with (fillfactor = %d)"
                .formatted(Sql.name(schema), Sql.newName(name.name()), definitions, Catalog.MARK, fillFactor));
        return Catalog.find(session, new TableName(schema, name.name())).orElseThrow();
    }

    /** Adds the columns that a table of dimload's own lacks. The map goes from a name to its type. */
    public static Table addMissing(Session session, Table table, Map<String, String> columns) {
        List<String> missing = columns.keySet().stream()
                .filter(name -> table.column(name).isEmpty())
                .toList();
        if (missing.isEmpty() || !table.owned()) {
            return table;
        }
        alter(session, table, Sql.list(missing, name -> "add column " + Sql.newName(name) + " " + columns.get(name)));
        return Catalog.reread(session, table);
    }

    /** dimload never retypes a column, so it says where a feed file and a table of its own have come to differ. */
    public static List<String> retypeAdvice(Table table, List<Column> columns) {
        List<String> advice = new ArrayList<>();
        for (Column column : columns) {
            TableColumn stored = table.column(column.name()).orElse(null);
            if (table.owned() && stored != null && !stored.type().equals(column.type())) {
                String text =
                        "%s is read as %s, its type in the table, not as the feed's %s; to change it, run: alter table %s alter %s type %3$s";
                advice.add(text.formatted(column.name(), stored.type(), column.type(), table.sql(), stored.sql()));
            }
        }
        return advice;
    }

    /** A published table with no primary key takes updates and deletes only once it has a replica identity. */
    public static void allowChanges(Session session, Table table) {
        if (table.owned() && table.lacksReplicaIdentity()) {
            alter(session, table, "replica identity full");
        }
    }

    /** Waits for about a minute for those who use the table, without holding up anyone who comes after them. */
    public static void alter(Session session, Table table, String change) {
        String told = "";
        for (int tries = 1; !tryLock(session, table); tries++) {
            String waiting = "cannot alter " + table.name() + " while it is in use by " + users(session, table);
            if (tries == LOCK_TRIES) {
                throw new Outage(waiting + "; let that transaction end");
            }
            if (!waiting.equals(told)) {
                LOG.warn("{}; waiting for that transaction to end", waiting);
                told = waiting;
            }
            // On the server, so that a stop can cancel it.
            session.update("select pg_sleep(1)");
        }
        session.update("alter table " + table.sql() + " " + change);
    }

    private static boolean tryLock(Session session, Table table) {
        String usual = session.text("show lock_timeout").orElseThrow();
        session.update("savepoint locking");
        try {
            session.update("select set_config('lock_timeout', ?, true)", LOCK_TIMEOUT);
            session.update("lock table " + table.sql());
            session.update("select set_config('lock_timeout', ?, true)", usual);
            session.update("release savepoint locking");
            return true;
        } catch (Outage failure) {
            if (!(failure.getCause() instanceof SQLException cause && LOCK_NOT_AVAILABLE.equals(cause.getSQLState()))) {
                throw failure;
            }
            session.update("rollback to savepoint locking");
            session.update("release savepoint locking");
            return false;
        }
    }

    private static String users(Session session, Table table) {
        session.update("select pg_stat_clear_snapshot()");
        List<String> users = session.texts("""
                select distinct coalesce('process ' || l.pid || ' (' || concat_ws(', ', 'user ' || a.usename, nullif(a.application_name, '')) || ')',
                                         'a prepared transaction')
                from pg_locks l left join pg_stat_activity a using (pid)
                where l.relation = ?::oid and l.granted and l.pid is distinct from pg_backend_pid()
                  and l.database = (select oid from pg_database where datname = current_database())
                order by 1 limit 5""", table.oid());
        return users.isEmpty() ? "another transaction" : MessageText.line(String.join(", ", users));
    }

    private static String schemaFor(Session session, TableName name) {
        String schema = name.schema();
        if (schema == null) {
            return session.text("select s from unnest(current_schemas(false)) s where s <> 'dimload'")
                    .orElseThrow(() -> new WrongSetup("the database user's search path has no schema to create " + name
                            + " in; write table: SCHEMA." + name));
        }
        String sql =
                "select nspname from pg_namespace where lower(nspname::text collate \"default\") = lower(?) order by nspname = ? desc";
        return session.text(sql, schema, schema).orElseGet(() -> {
            Locks.addShared(session);
            session.update("create schema if not exists " + Sql.newName(schema));
            return schema.toLowerCase(Locale.ROOT);
        });
    }
}
