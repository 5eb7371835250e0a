package dev.dimload.ledger;

import dev.dimload.feed.TableName;
import dev.dimload.warehouse.Results;
import dev.dimload.warehouse.Session;
import dev.dimload.warehouse.Table;
import dev.dimload.warehouse.TableColumn;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** {@code dimload.known_table}: which table each feed's history belongs to. */
public record KnownTables(Session session) {
    /** Citus may make a table's OID that of its shard. It hides shards by a condition that would spoil an outer join. */
    private static final String SELECT = """
            select * from (
                select k.*, same.oid is not null as same_oid, k.ledger_oid <> 'dimload.load'::regclass as restored,
                       coalesce(same.oid, (select c.oid from pg_class c join pg_namespace n on n.oid = c.relnamespace
                                           where c.relname = k.table_name::name and n.nspname = k.table_schema::name))::bigint as oid
                from dimload.known_table k,
                     lateral (select max(c.oid) as oid from pg_class c
                              where c.oid = k.table_oid and c.relkind in ('r', 'p') and k.ledger_oid = 'dimload.load'::regclass) same) k
            """;

    public Optional<KnownTable> ofFeed(String feed) {
        return session.first(SELECT + "where feed = ?", KnownTables::read, feed);
    }

    /**
     * What is known of this table under any feed's name. A table that was restored and then renamed has neither its
     * OID nor its name, and is known by its columns.
     */
    public Optional<KnownTable> ofTable(Table table, boolean holdsFacts) {
        return session.first(
                SELECT + """
                        where holds_facts = ? and (oid = ? or (oid is null and restored and cardinality(column_names) = ?
                              and (select count(*) from unnest(column_names) c where c <> all (?::text[])) <= 1))
                        order by oid is null, (select max(load_id) from dimload.state s where s.feed = k.feed) desc nulls last limit 1""",
                KnownTables::read,
                holdsFacts,
                table.oid(),
                table.columns().size(),
                TableColumn.names(table.columns()));
    }

    /** The name under which the feed's journal entries are filed. */
    String journalName(String feed) {
        return session.text("select journal_name from dimload.known_table where feed = ?", feed)
                .orElse(feed);
    }

    /** Enters the table as it is now, unless that is what is known already. */
    public void insert(String feed, boolean holdsFacts, Table table) {
        session.update(
                """
                with now (feed, holds_facts, table_schema, table_name, table_oid, ledger_oid, column_names, column_numbers) as (
                    values (?, ?, ?, ?, ?::oid, 'dimload.load'::regclass::oid, ?::text[], ?::integer[]))
                insert into dimload.known_table (feed, holds_facts, table_schema, table_name, table_oid, ledger_oid, column_names, column_numbers, journal_name)
                select now.*, feed || case when exists (select 1 from dimload.known_table where journal_name = now.feed) then ' ' || gen_random_uuid() else '' end
                from now where not exists (select 1 from dimload.known_table natural join now as same)
                on conflict (feed) do update
                set (holds_facts, table_schema, table_name, table_oid, ledger_oid, column_names, column_numbers) = (excluded.holds_facts,
                     excluded.table_schema, excluded.table_name, excluded.table_oid, excluded.ledger_oid, excluded.column_names, excluded.column_numbers)""",
                feed,
                holdsFacts,
                table.name().schema(),
                table.name().name(),
                table.oid(),
                TableColumn.names(table.columns()),
                table.columns().stream().mapToInt(TableColumn::number).toArray());
    }

    /** Enters how a dimension's lookups are defined, and gives the old definition if that was another. */
    public Optional<String> changeLookups(String feed, String definition) {
        Optional<String> old = session.text(
                "select lookups from dimload.known_table where feed = ? and lookups <> ?", feed, definition);
        old.ifPresent(
                any -> session.update("update dimload.known_table set lookups = ? where feed = ?", definition, feed));
        return old;
    }

    public void insertSample(String feed, List<KnownTable.SampleRow> sample) {
        session.update(
                """
                update dimload.known_table set (sample_ids, sample_keys, sample_writers) = (ids, keys, writers)
                from (values (?::bigint[], ?::bigint[], ?::bigint[])) as now (ids, keys, writers)
                where feed = ? and (sample_ids, sample_keys, sample_writers) <> (ids, keys, writers)""",
                sample.stream().mapToLong(KnownTable.SampleRow::id).toArray(),
                sample.stream().mapToLong(KnownTable.SampleRow::key).toArray(),
                sample.stream().mapToLong(KnownTable.SampleRow::writer).toArray(),
                feed);
    }

    private static KnownTable read(ResultSet row) throws SQLException {
        SortedMap<Integer, String> columns = new TreeMap<>();
        Iterator<String> names = Results.texts(row, "column_names").iterator();
        for (Integer number : (Integer[]) row.getArray("column_numbers").getArray()) {
            columns.put(number, names.next());
        }
        Long[] ids = (Long[]) row.getArray("sample_ids").getArray();
        Long[] keys = (Long[]) row.getArray("sample_keys").getArray();
        Long[] writers = (Long[]) row.getArray("sample_writers").getArray();
        return new KnownTable(
                row.getString("feed"),
                row.getBoolean("holds_facts"),
                new TableName(row.getString("table_schema"), row.getString("table_name")),
                row.getObject("oid", Long.class),
                row.getBoolean("same_oid"),
                columns,
                IntStream.range(0, ids.length)
                        .mapToObj(i -> new KnownTable.SampleRow(ids[i], keys[i], writers[i]))
                        .toList());
    }

    /**
     * What the ledger knows of a feed's table.
     *
     * @param name as it was at the feed's last load
     * @param oid the table that it is today: the one with its OID, else the one with its name; null where both are gone
     * @param sameOid false after a restore, or where the table was dropped
     * @param columns the names by their numbers in the table, in order
     */
    public record KnownTable(
            String feed,
            boolean holdsFacts,
            TableName name,
            @Nullable Long oid,
            boolean sameOid,
            SortedMap<Integer, String> columns,
            List<SampleRow> sample) {

        /** A dimension row: its surrogate key, a hash of its business key, and the transaction that wrote it. */
        public record SampleRow(long id, long key, long writer) {}

        public boolean is(Table table) {
            return oid != null && oid == table.oid();
        }

        /** From the old name to the new, for each column that has been renamed. */
        public Map<String, String> renamedIn(Table table) {
            Map<String, String> renamed = new HashMap<>();
            int position = 0;
            for (Map.Entry<Integer, String> column : columns.entrySet()) {
                position++;
                // A restore numbers the columns anew, and closes the gaps of dropped ones.
                int number = sameOid && is(table) ? column.getKey() : position;
                table.columns().stream()
                        .filter(now -> now.number() == number && !now.name().equals(column.getValue()))
                        .filter(now -> (sameOid && is(table))
                                || (table.column(column.getValue()).isEmpty() && !columns.containsValue(now.name())))
                        .forEach(now -> renamed.put(column.getValue(), now.name()));
            }
            // A column that took the name of a dropped one stands in for that one.
            Set<String> oldNames = Set.copyOf(renamed.keySet());
            renamed.values().removeIf(name -> columns.containsValue(name) && !oldNames.contains(name));
            return renamed;
        }
    }
}
