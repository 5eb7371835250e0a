package dev.dimload.ledger;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toList;

import dev.dimload.problem.Refusal;
import dev.dimload.warehouse.Results;
import dev.dimload.warehouse.RowFilter;
import dev.dimload.warehouse.Session;
import dev.dimload.warehouse.Sql;
import dev.dimload.warehouse.Table;
import dev.dimload.warehouse.TableColumn;
import dev.dimload.warehouse.Write;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** {@code dimload.fact_block}: the fact rows that each load wrote or took away, as row literals in compressed blocks. */
public record FactBlocks(Session session, Table table) {
    private static final int ROWS_A_BLOCK = 5000;

    /** What a load did with the rows of a block. Updated rows are held as they were before. */
    public enum Effect {
        ADDED,
        UPDATED,
        REMOVED,
        /** Updated rows as they were afterwards. */
        WRITTEN,
        /** Only the keys, of rows that came again unchanged, or whose undo records were pruned. */
        CONFIRMED
    }

    public Write keep(long load, Effect effect, List<TableColumn> columns, List<@Nullable String[]> rows) {
        String[] literals =
                rows.stream().map(row -> literal(row, columns.size())).toArray(String[]::new);
        List<Object> values =
                List.of(load, effect.name(), TableColumn.names(columns).toArray(String[]::new), literals);
        return new Write.Arrays("insert into dimload.fact_block values (?, ?, ?, ?)", values, written -> {});
    }

    /** Deletes the rows, keeps them whole, and tells how many there were. */
    public long remove(long load, RowFilter rows) {
        List<TableColumn> columns = table.storedColumns();
        String sql = """
                with gone as (%s returning %s),
                kept as (insert into dimload.fact_block
                         select ?, ?, ?, array_agg(literal) from (select row(gone.*)::text as literal, row_number() over () / %d as block from gone) g
                         group by block)
                select count(*) from gone""".formatted(rows.delete(), Sql.list(columns, column -> "t." + column.sql()), ROWS_A_BLOCK);
        List<Object> all = new ArrayList<>(rows.parameters());
        all.addAll(List.of(load, Effect.REMOVED.name(), TableColumn.names(columns)));
        return session.number(sql, all.toArray());
    }

    /** The columns that a load's blocks of this effect hold, if it has any. */
    public Optional<List<TableColumn>> columns(long load, Effect effect) {
        String sql = "select columns from dimload.fact_block where load_id = ? and kind = ? limit 1";
        Function<String, TableColumn> column = name -> table.column(name)
                .orElseThrow(() ->
                        new Refusal("load %d wrote the column %s, which %s no longer has", load, name, table.name()));
        return session.first(
                sql, row -> Results.texts(row, "columns").stream().map(column).toList(), load, effect.name());
    }

    /** Those of these loads that have blocks of this effect, by the blocks' columns, unless the table has since lost one. */
    public Map<List<TableColumn>, List<Long>> loadsByColumns(List<Long> loads, Effect effect) {
        String sql = "select distinct load_id, columns from dimload.fact_block where load_id = any (?) and kind = ?";
        return session
                .list(sql, row -> Map.entry(Results.texts(row, "columns"), row.getLong(1)), ids(loads), effect.name())
                .stream()
                .filter(block -> TableColumn.names(table.columns()).containsAll(block.getKey()))
                .collect(groupingBy(block -> table.require(block.getKey()), mapping(Map.Entry::getValue, toList())));
    }

    public long count(long load, Effect effect) {
        String sql =
                "select coalesce(sum(cardinality(literals)), 0) from dimload.fact_block where load_id = ? and kind = ?";
        return session.number(sql, load, effect.name());
    }

    /**
     * Puts the rows of these blocks in a temporary table, and gives its name. It has the fact table's columns, and
     * {@code dimload_load} and {@code dimload_effect}.
     */
    public String unpack(List<Long> loads, Effect... effects) {
        String target = temporary(
                Sql.list(table.columns(), TableColumn::sql) + ", 0::bigint as dimload_load, '' as dimload_effect");
        long[] ids = ids(loads);
        List<String> kinds = Arrays.stream(effects).map(Effect::name).toList();
        String blocks = " where load_id = any (?) and kind = any (?)";
        for (List<String> names : session.list(
                "select distinct columns from dimload.fact_block" + blocks,
                row -> Results.texts(row, "columns"),
                ids,
                kinds)) {
            List<TableColumn> present =
                    names.stream().flatMap(name -> table.column(name).stream()).toList();
            String rowType = temporary(Sql.list(
                    names, name -> table.column(name).map(TableColumn::sql).orElse("'' as " + Sql.name(name))));
            String sql = """
                    insert into %s (%s, dimload_load, dimload_effect) select %s, load_id, kind
                    from (select literal::%s as r, load_id, kind from dimload.fact_block, unnest(literals) as literal
                          %s and columns = ?::text[] offset 0) typed""".formatted(
                            target,
                            Sql.list(present, TableColumn::sql),
                            Sql.list(present, column -> "(r)." + column.sql()),
                            rowType,
                            blocks);
            if (!present.isEmpty()) {
                session.update(sql, ids, kinds, names);
            }
            session.update("drop table " + rowType);
        }
        session.update("analyze " + target);
        return target;
    }

    /** Keeps of these loads' rows only the key or the slice, which a late file must know of. */
    public void prune(List<Long> loads, List<TableColumn> identity) {
        String rows = identity.isEmpty() ? null : unpack(loads, Effect.ADDED, Effect.UPDATED, Effect.CONFIRMED);
        session.update("delete from dimload.fact_block where load_id = any (?)", ids(loads));
        if (rows != null) {
            session.update(
                    """
                    insert into dimload.fact_block select dimload_load, 'CONFIRMED', ?, array_agg(literal)
                    from (select *, row_number() over () / %d as block
                          from (select distinct dimload_load, row(%s)::text as literal from %s) keys) numbered
                    group by dimload_load, block""".formatted(ROWS_A_BLOCK, Sql.list(identity, TableColumn::sql), rows),
                    TableColumn.names(identity));
        }
    }

    private static long[] ids(List<Long> loads) {
        return loads.stream().mapToLong(Long::longValue).toArray();
    }

    private String temporary(String columns) {
        return session.temporaryTable("select %s from %s limit 0".formatted(columns, table.sql()));
    }

    private static String literal(@Nullable String[] row, int cells) {
        StringBuilder literal = new StringBuilder(64);
        for (int i = 0; i < cells; i++) {
            literal.append(i == 0 ? '(' : ',');
            String cell = row[i];
            if (cell != null) {
                boolean plain = cell.indexOf('"') < 0 && cell.indexOf('\\') < 0;
                literal.append('"')
                        .append(plain ? cell : cell.replace("\\", "\\\\").replace("\"", "\"\""))
                        .append('"');
            }
        }
        return literal.append(')').toString();
    }
}
