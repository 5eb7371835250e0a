package dev.dimload.warehouse;

import dev.dimload.feed.TableName;
import dev.dimload.problem.WrongSetup;
import dev.dimload.value.ColumnType;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** Finds tables whatever the case of their names, and creates dimload's own. */
public final class Catalog {
    /** A constraint marks the tables that dimload created, because it survives a dump and goes with a dropped table. */
    private static final String MARK = "created_by_dimload";

    private static final String TABLE = """
            select c.oid::bigint as oid, n.nspname, c.relname, c.relkind in ('r', 'p') as writable,
                   not (c.relrowsecurity or c.relhasrules) as copyable,
                   exists (select from pg_constraint k where k.conrelid = c.oid and k.conname = '%s') as owned,
                   (select coalesce(sum(pg_relation_size(p.oid) / 8192
                               * case when p.reltuples > 0 and p.relpages > 0 then p.reltuples / p.relpages else 100 end), 0)
                    from pg_class p where p.oid = any (array(select relid from pg_partition_tree(c.oid))::oid[] || c.oid))::bigint as estimate
            from pg_class c join pg_namespace n on n.oid = c.relnamespace, (select ?::text as schema, ?::text as name) w
            where c.relkind in ('r', 'p', 'v', 'm', 'f') and lower(c.relname::text collate "default") = lower(w.name)
              and n.nspname <> 'dimload'
              and coalesce(lower(n.nspname::text collate "default") = lower(w.schema), n.nspname = any (current_schemas(false)))
            order by array_position(current_schemas(false), n.nspname), n.nspname = w.schema desc, c.relname = w.name desc, c.oid
            limit 1""".formatted(MARK);

    private static final String COLUMNS = """
            select a.attname, a.attnotnull or t.typnotnull as not_null, a.attgenerated <> '' as computed, s.sequence,
                   case when t.typtype = 'd' then format_type(t.typbasetype, t.typtypmod)
                        else format_type(a.atttypid, a.atttypmod) end as type,
                   case when a.attidentity <> '' then format('nextval(%L)', s.sequence) else e.expression end as generator
            from pg_attribute a join pg_type t on t.oid = a.atttypid
            left join pg_attrdef d on d.adrelid = a.attrelid and d.adnum = a.attnum,
            lateral pg_get_expr(d.adbin, d.adrelid) as e(expression),
            lateral (select case when a.attidentity <> '' then pg_get_serial_sequence(a.attrelid::regclass::text, a.attname)
                                 else substring(e.expression from '^nextval\\(''(.*)''::regclass\\)$') end) as s(sequence)
            where a.attrelid = ?::oid and a.attnum > 0 and not a.attisdropped order by a.attnum""";

    private static final String INDEXES = """
            select array(select pg_get_indexdef(i.indexrelid, k, true) from generate_series(1, i.indnkeyatts) k) as parts
            from pg_index i join pg_class c on c.oid = i.indexrelid join pg_am m on m.oid = c.relam
            where i.indrelid = ?::oid and i.indisvalid and i.indpred is null and m.amname in ('btree', 'hash')""";

    private Catalog() {}

    public static Optional<Table> find(Session session, TableName name) {
        return session.first(TABLE, row -> table(session, row), name.schema(), name.name());
    }

    public static Table reread(Session session, Table table) {
        return find(session, table.name()).orElseThrow();
    }

    /** Creates the table, and its schema if that is missing. The map goes from each column's name to its type. */
    public static Table create(Session session, TableName name, Map<String, String> columns) {
        return create(session, name, columns, 100);
    }

    /** The same, with pages that inserts fill only to this percentage. */
    public static Table create(Session session, TableName name, Map<String, String> columns, int fillFactor) {
        String schema = schemaFor(session, name);
        session.update("create table %s.%s (%s, constraint %s check (true)) with (fillfactor = %d)"
                .formatted(
                        Sql.name(schema),
                        Sql.newName(name.name()),
                        Sql.list(columns.keySet(), column -> Sql.newName(column) + " " + columns.get(column)),
                        MARK,
                        fillFactor));
        return find(session, new TableName(schema, name.name())).orElseThrow();
    }

    /** Adds the columns that a table of dimload's own lacks. The map goes from a name to its type. */
    public static Table addMissing(Session session, Table table, Map<String, String> columns) {
        List<String> missing = columns.keySet().stream()
                .filter(name -> table.column(name).isEmpty())
                .toList();
        if (missing.isEmpty() || !table.owned()) {
            return table;
        }
        session.update("alter table " + table.sql() + " "
                + Sql.list(missing, name -> "add column " + Sql.newName(name) + " " + columns.get(name)));
        return reread(session, table);
    }

    private static String schemaFor(Session session, TableName name) {
        String schema = name.schema();
        if (schema == null) {
            return session.first(
                            "select s from unnest(current_schemas(false)) s where s <> 'dimload'",
                            row -> row.getString(1))
                    .orElseThrow(() -> new WrongSetup("the database user's search path has no schema to create " + name
                            + " in; write table: SCHEMA." + name));
        }
        String sql =
                "select nspname from pg_namespace where lower(nspname::text collate \"default\") = lower(?) order by nspname = ? desc";
        return session.first(sql, row -> row.getString(1), schema, schema).orElseGet(() -> {
            Locks.addShared(session);
            session.update("create schema if not exists " + Sql.newName(schema));
            return schema.toLowerCase(Locale.ROOT);
        });
    }

    private static Table table(Session session, ResultSet row) throws SQLException {
        long oid = row.getLong("oid");
        return new Table(
                new TableName(row.getString("nspname"), row.getString("relname")),
                session.list(COLUMNS, Catalog::column, oid),
                row.getBoolean("owned"),
                row.getBoolean("writable"),
                row.getBoolean("copyable"),
                session.list(INDEXES, index -> Results.texts(index, "parts"), oid),
                row.getLong("estimate"));
    }

    private static TableColumn column(ResultSet row) throws SQLException {
        return new TableColumn(
                row.getString("attname"),
                ColumnType.ofCatalog(row.getString("type")),
                row.getBoolean("not_null"),
                row.getString("generator"),
                row.getString("sequence"),
                row.getBoolean("computed"));
    }
}
