package dev.dimload.warehouse;

import dev.dimload.source.CopyText;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** Turns batches of rows, as canonical text with one cell for each of its columns, into statements. */
public record TableWriter(Table table, List<TableColumn> columns) {
    /** From this size on COPY is clearly faster than an insert from arrays. */
    private static final int COPY_FROM_ROWS = 1000;

    public Write insert(List<@Nullable String[]> rows) {
        String target = table.sql() + " (" + Sql.list(columns, TableColumn::sql) + ")";
        if (rows.size() >= COPY_FROM_ROWS && table.copyable()) {
            return new Write.Copy("copy " + target + " from stdin", CopyText.of(rows), table.expecting(rows.size()));
        }
        String values = Sql.numbered(columns.size(), i -> columns.get(i).cast("u.c" + i), ", ");
        String sql = "insert into %s overriding system value select %s from %s"
                .formatted(target, values, Sql.unnest(columns.size()));
        return new Write.Arrays(
                sql, Sql.arrays(rows, IntStream.range(0, columns.size())), table.expecting(rows.size()));
    }

    /** Sets the columns in which any of the rows differs, at each row's {@link Table#ADDRESS}. */
    public Optional<Write> update(List<Update> updates) {
        int[] changed = IntStream.range(0, columns.size())
                .filter(i ->
                        updates.stream().anyMatch(update -> !Objects.equals(update.before()[i], update.after()[i])))
                .toArray();
        if (changed.length == 0) {
            return Optional.empty();
        }
        IntFunction<TableColumn> column = i -> columns.get(changed[i]);
        String set = Sql.numbered(
                changed.length,
                i -> column.apply(i).sql() + " = " + column.apply(i).cast("u.c" + (i + 3)),
                ", ");
        List<Object> parameters =
                new ArrayList<>(addresses(updates.stream().map(Update::address).toList()));
        parameters.addAll(Sql.arrays(updates.stream().map(Update::after).toList(), Arrays.stream(changed)));
        String sql = "update %s t set %s from %s where %s"
                .formatted(table.sql(), set, Sql.unnest(changed.length + 3), AT_ADDRESS);
        return Optional.of(new Write.Arrays(sql, parameters, table.expecting(updates.size())));
    }

    /** Deletes rows by address, for undo. */
    public void takeBack(Session session, List<String> addresses) {
        String sql = "delete from %s t using %s where %s".formatted(table.sql(), Sql.unnest(3), AT_ADDRESS);
        table.expecting(addresses.size())
                .accept(UndoDelete.run(session, table, sql, addresses(addresses).toArray()));
    }

    private static final String AT_ADDRESS = "t.ctid = u.c0::tid and t.xmin::text = u.c1 and t.tableoid::text = u.c2";

    private static List<Object> addresses(List<String> addresses) {
        Stream<String[]> parts = addresses.stream().map(address -> StringUtils.split(address, ' '));
        return Sql.arrays(parts.toList(), IntStream.range(0, 3));
    }

    /** A stored row, and what it is to become. */
    @SuppressWarnings("ArrayRecordComponent")
    public record Update(
            String address,
            @Nullable String[] before,
            @Nullable String[] after) {}
}
