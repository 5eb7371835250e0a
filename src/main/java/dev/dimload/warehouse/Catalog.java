package dev.dimload.warehouse;

import dev.dimload.feed.TableName;
import dev.dimload.problem.Outage;
import dev.dimload.problem.WrongSetup;
import dev.dimload.value.ColumnType;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;

/** Finds tables, whatever the case of their names. It only reads. */
public final class Catalog {
    /** A constraint marks the tables that dimload created, because it survives a dump and goes with a dropped table. */
    public static final String MARK = "created_by_dimload";

    private static final String TABLE = """
            select c.oid::bigint as oid, n.nspname, c.relname, c.relkind in ('r', 'p') as writable,
                   not (c.relrowsecurity or c.relhasrules) as copyable,
                   row_security_active(c.oid) as secured,
                   c.relhasrules or exists (select 1 from pg_trigger where tgrelid = any (tree.oids) and not tgisinternal) as has_triggers,
                   exists (select 1 from pg_constraint k where k.conrelid = c.oid and k.conname = '%s') as owned,
                   c.relreplident = 'd' and exists (select 1 from pg_publication)
                       and not exists (select 1 from pg_index where indrelid = c.oid and indisprimary) as lacks_identity,
                   (select coalesce(sum(pg_relation_size(p.oid) / 8192
                            * case when p.reltuples > 0 and p.relpages > 0 then p.reltuples / p.relpages else 100 end), 0)
                    from pg_class p where p.oid = any (tree.oids))::bigint as estimate
            from pg_class c join pg_namespace n on n.oid = c.relnamespace,
                 lateral (select array(select relid from pg_partition_tree(c.oid))::oid[] || c.oid) as tree(oids)
            """.formatted(MARK);

    private static final String BY_NAME = """
            , (select ?::text as schema, ?::text as name) w
            where c.relkind in ('r', 'p', 'v', 'm', 'f') and lower(c.relname::text collate "default") = lower(w.name)
              and n.nspname <> 'dimload'
              and coalesce(lower(n.nspname::text collate "default") = lower(w.schema), n.nspname = any (current_schemas(false)))
            order by array_position(current_schemas(false), n.nspname), n.nspname = w.schema desc, c.relname = w.name desc, c.oid
            limit 1""";

    /** A domain counts as the type at the bottom of it, however many other domains lie between. */
    private static final String COLUMNS = """
            select a.attnum, a.attname, a.attnotnull or base.not_null as not_null, a.attgenerated <> '' as computed, s.sequence,
                   format_type(base.type, base.modifier) as type, base.kind = 'e' as is_enum,
                   nullif(a.attcollation, 0)::regcollation::text as collation,
                   coalesce((select collisdeterministic from pg_collation where oid = a.attcollation), true) as deterministic,
                   case when a.attidentity <> '' then format('nextval(%L)', s.sequence) else e.expression end as generator
            from pg_attribute a join pg_type t on t.oid = a.atttypid
                 left join pg_attrdef d on d.adrelid = a.attrelid and d.adnum = a.attnum,
                 lateral coalesce(pg_get_expr(d.adbin, d.adrelid), pg_get_expr(t.typdefaultbin, 0)) as e(expression),
                 lateral (select case when a.attidentity <> '' then pg_get_serial_sequence(a.attrelid::regclass::text, a.attname)
                                      else substring(e.expression from '^nextval\\(''(.*)''::regclass\\)$') end) as s(sequence),
                 lateral (with recursive layers (type, modifier, kind, not_null) as (
                              select t.oid, a.atttypmod, t.typtype, false
                              union all
                              select d.typbasetype, d.typtypmod, (select typtype from pg_type where oid = d.typbasetype), not_null or d.typnotnull
                              from layers, lateral (select * from pg_type where oid = layers.type offset 0) d where layers.kind = 'd')
                          select * from layers where kind <> 'd') as base
            where a.attrelid = ?::oid and a.attnum > 0 and not a.attisdropped order by a.attnum""";

    /** The best unique key comes first. The rows of tables that inherit are in no index of their parent. */
    private static final String INDEXES = """
            select array(select pg_get_indexdef(i.indexrelid, k, true) from generate_series(1, i.indnkeyatts) k) as parts, key.names,
                   i.indisunique and i.indimmediate and i.indexprs is null and key.not_null and (t.relkind = 'p' or not t.relhassubclass) as is_key
            from pg_index i join pg_class t on t.oid = i.indrelid join pg_class c on c.oid = i.indexrelid join pg_am m on m.oid = c.relam,
                 lateral (select coalesce(array_agg(attname::text order by attnum), '{}') as names, bool_and(attnotnull) as not_null
                          from pg_attribute where attrelid = t.oid and attnum = any (i.indkey[0:i.indnkeyatts - 1])) key
            where i.indrelid = ?::oid and i.indisvalid and i.indpred is null and m.amname in ('btree', 'hash')
            order by i.indisprimary desc, cardinality(key.names), i.indexrelid""";

    /** Only a policy of {@code using (true)} is known to show every row. */
    private static final String SHOWS_ALL_ROWS = """
            select 1 from (select polpermissive as permits, pg_get_expr(polqual, polrelid) = 'true' as all_rows from pg_policy
                         where polrelid = ?::oid and polcmd in ('r', '*') and polqual is not null
                           and exists (select 1 from unnest(polroles) r where case when r = 0 then true else pg_has_role(r, 'usage') end)) p
            having bool_or(permits and all_rows) and bool_and(permits or all_rows)""";

    private static final String BEHIND_VIEW = """
            with recursive read (oid) as (
                select ?::oid
                union
                select d.refobjid from read join pg_rewrite r on r.ev_class = read.oid
                join pg_depend d on (d.classid, d.objid, d.refclassid) = ('pg_rewrite'::regclass, r.oid, 'pg_class'::regclass))
            select n.nspname, c.relname from read join pg_class c using (oid) join pg_namespace n on n.oid = c.relnamespace""";

    private record Index(List<String> parts, List<String> columns, boolean isUniqueKey) {
        static Index read(ResultSet row) throws SQLException {
            return new Index(Results.texts(row, "parts"), Results.texts(row, "names"), row.getBoolean("is_key"));
        }
    }

    private Catalog() {}

    /** Refuses a table of which the database role may not see every row. */
    public static Optional<Table> find(Session session, TableName name) {
        return session.first(TABLE + BY_NAME, row -> table(session, row), name.schema(), name.name());
    }

    /** Unlike {@link #find}, it takes no lock on the table, and so waits for nobody. */
    public static Optional<Long> oidOf(Session session, TableName name) {
        String sql = "select c.oid::bigint from pg_class c join pg_namespace n on n.oid = c.relnamespace" + BY_NAME;
        return session.first(sql, row -> row.getLong(1), name.schema(), name.name());
    }

    /** What a view reads, however many other views lie between. A table gives itself. */
    public static List<TableName> behindView(Session session, TableName view) {
        return oidOf(session, view)
                .map(oid -> session.list(BEHIND_VIEW, row -> new TableName(row.getString(1), row.getString(2)), oid))
                .orElse(List.of());
    }

    /**
     * Those of these names that a function has which is not PostgreSQL's own, and whose result may change. Only a compiled
     * one is believed to be immutable, since people declare that of functions which read a table, so as to index them.
     */
    public static List<String> changingFunctions(Session session, List<String> names) {
        return session.texts("""
                select distinct proname from pg_proc p join pg_language l on l.oid = prolang
                where proname = any (?::name[]) and pronamespace <> 'pg_catalog'::regnamespace
                  and (provolatile <> 'i' or lanname not in ('c', 'internal')) order by 1""", names);
    }

    public static Optional<Table> find(Session session, long oid) {
        return session.first(TABLE + "where c.oid = ?::oid", row -> table(session, row), oid);
    }

    public static boolean mayAlter(Session session, Table table) {
        return session.exists(
                "select 1 from pg_class where oid = ?::oid and pg_has_role(relowner, 'usage')", table.oid());
    }

    /** For a table that the transaction has read by now, and so keeps from being altered. Rows are written by its types. */
    public static void checkUnaltered(Session session, Table table) {
        if (!session.list(COLUMNS, column -> column(column, table.layout()), table.oid())
                .equals(table.columns())) {
            throw new Outage("another program altered the table " + table.name() + " during the load");
        }
    }

    public static Table reread(Session session, Table table) {
        return find(session, table.oid()).orElseThrow();
    }

    private static Table table(Session session, ResultSet row) throws SQLException {
        long oid = row.getLong("oid");
        TableName name = new TableName(row.getString("nspname"), row.getString("relname"));
        boolean secured = row.getBoolean("secured");
        if (secured && !session.exists(SHOWS_ALL_ROWS, oid)) {
            throw new WrongSetup("row security may hide rows of " + name
                    + " from the database role, which would take them for missing;"
                    + " give the role bypassrls, or a policy with using (true) and no restrictive one");
        }
        Layout layout = Citus.layout(session, oid);
        List<Index> indexes = session.list(INDEXES, Index::read, oid);
        return new Table(
                oid,
                name,
                session.list(COLUMNS, column -> column(column, layout), oid),
                row.getBoolean("owned"),
                row.getBoolean("writable"),
                row.getBoolean("copyable"),
                secured || row.getBoolean("has_triggers"),
                row.getBoolean("lacks_identity"),
                indexes.stream().map(Index::parts).toList(),
                indexes.stream()
                        .filter(Index::isUniqueKey)
                        .map(Index::columns)
                        .findFirst()
                        .orElse(List.of()),
                layout,
                layout.kind() == Layout.Kind.WHOLE
                        ? Citus.estimateRows(session, Sql.name(row.getString("nspname")) + "." + Sql.name(name.name()))
                        : row.getLong("estimate"));
    }

    /** A row without a value in the distribution column would belong to no shard. */
    private static TableColumn column(ResultSet row, Layout layout) throws SQLException {
        String collation = row.getString("collation");
        return new TableColumn(
                row.getInt("attnum"),
                row.getString("attname"),
                ColumnType.ofCatalog(row.getString("type")),
                row.getBoolean("is_enum"),
                collation == null ? null : new TableColumn.Collation(collation, row.getBoolean("deterministic")),
                row.getBoolean("not_null") || layout.isDistributedBy(row.getString("attname")),
                row.getString("generator"),
                row.getString("sequence"),
                row.getBoolean("computed"));
    }
}
