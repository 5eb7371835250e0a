package dev.dimload.ledger;

import dev.dimload.problem.Refusal;
import dev.dimload.warehouse.Results;
import dev.dimload.warehouse.Session;
import dev.dimload.warehouse.Sql;
import dev.dimload.warehouse.Table;
import dev.dimload.warehouse.TableColumn;
import dev.dimload.warehouse.Write;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** {@code dimload.fact_block}: the fact rows that each load wrote or took away, as row literals in compressed blocks. */
public final class FactBlocks {
    private static final int ROWS_A_BLOCK = 5000;

    private final Session session;
    private final Table table;
    private int unpacked;

    /** What a load did with the rows of a block. Updated rows are held as they were before. */
    public enum Effect {
        ADDED,
        UPDATED,
        REMOVED,
        /** Updated rows as they were afterwards. */
        WRITTEN,
        /** Only the keys, of rows that came again unchanged. */
        CONFIRMED
    }

    public FactBlocks(Session session, Table table) {
        this.session = session;
        this.table = table;
    }

    public Write keep(long load, Effect effect, List<TableColumn> columns, List<@Nullable String[]> rows) {
        String[] literals =
                rows.stream().map(row -> literal(row, columns.size())).toArray(String[]::new);
        List<Object> values =
                List.of(load, effect.name(), TableColumn.names(columns).toArray(String[]::new), literals);
        return new Write.Arrays("insert into dimload.fact_block values (?, ?, ?, ?)", values, written -> {});
    }

    /** Runs a {@code delete} on the table as {@code t}, keeps the rows whole, and tells how many there were. */
    public long remove(long load, String delete, List<Object> parameters) {
        List<TableColumn> columns =
                table.columns().stream().filter(column -> !column.computed()).toList();
        String sql = """
                with gone as (%s returning row(%s)::text as literal),
                kept as (insert into dimload.fact_block
                         select ?, ?, ?, array_agg(literal) from (select literal, row_number() over () / %d as block from gone) g
                         group by block)
                select count(*) from gone""".formatted(delete, Sql.list(columns, column -> "t." + column.sql()), ROWS_A_BLOCK);
        List<Object> all = new ArrayList<>(parameters);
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

    /** Puts the rows of these blocks in a temporary table with the fact table's columns, and gives its name. */
    public String unpack(List<Long> loads, Effect... effects) {
        String target = temporary(table.columns());
        for (long load : loads) {
            for (Effect effect : effects) {
                columns(load, effect).ifPresent(columns -> {
                    String rowType = temporary(columns);
                    session.update(
                            """
                            insert into %s (%s) select (r).* from (select literal::%s as r
                            from dimload.fact_block, unnest(literals) as literal where load_id = ? and kind = ? offset 0) typed""".formatted(target, Sql.list(columns, TableColumn::sql), rowType), load, effect.name());
                    session.update("drop table " + rowType);
                });
            }
        }
        session.update("analyze " + target);
        return target;
    }

    private String temporary(List<TableColumn> columns) {
        String name = "pg_temp.dimload_facts_" + unpacked++;
        session.update("create temp table %s on commit drop as select %s from %s limit 0"
                .formatted(name, Sql.list(columns, TableColumn::sql), table.sql()));
        return name;
    }

    private static String literal(@Nullable String[] row, int cells) {
        StringBuilder literal = new StringBuilder(64);
        for (int i = 0; i < cells; i++) {
            literal.append(i == 0 ? '(' : ',');
            String cell = row[i];
            if (cell != null) {
                literal.append('"')
                        .append(cell.replace("\\", "\\\\").replace("\"", "\"\""))
                        .append('"');
            }
        }
        return literal.append(')').toString();
    }
}
