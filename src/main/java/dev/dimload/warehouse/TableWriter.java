package dev.dimload.warehouse;

import dev.dimload.history.Values;
import dev.dimload.source.CopyText;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Turns batches of rows, as canonical text with one cell for each of its columns, into statements. */
public record TableWriter(RowAddress address, List<TableColumn> columns) {
    /** From this size on COPY is clearly faster than an insert from arrays. */
    private static final int COPY_FROM_ROWS = 1000;

    public Write insert(List<@Nullable String[]> rows) {
        Table table = address.table();
        String target = table.sql() + " (" + Sql.list(columns, TableColumn::sql) + ")";
        if (rows.size() >= COPY_FROM_ROWS && table.copyable()) {
            String copy = "copy " + target + " from stdin";
            return CopyBinary.of(columns, rows)
                    .map(binary -> new Write.Copy(copy + " binary", binary, table.expecting(rows.size())))
                    .orElseGet(() -> new Write.Copy(copy, CopyText.of(rows), table.expecting(rows.size())));
        }
        String values = Sql.numbered(columns.size(), i -> columns.get(i).cast("u.c" + i), ", ");
        String sql = "insert into %s overriding system value select %s from %s"
                .formatted(target, values, Sql.unnest(columns.size()));
        return new Write.Arrays(
                sql, Sql.arrays(rows, IntStream.range(0, columns.size())), table.expecting(rows.size()));
    }

    /** Sets the columns in which any of the rows differs, at each row's address. */
    public Optional<Write> update(List<Update> updates) {
        int[] changed = IntStream.range(0, columns.size())
                .filter(i ->
                        updates.stream().anyMatch(update -> !Objects.equals(update.before()[i], update.after()[i])))
                .toArray();
        if (changed.length == 0) {
            return Optional.empty();
        }
        int parts = address.texts().size();
        IntFunction<TableColumn> column = i -> columns.get(changed[i]);
        String values =
                Sql.numbered(changed.length, i -> ", " + column.apply(i).cast("u.c" + (parts + i)) + " as v" + i, "");
        List<Object> parameters = arrays(updates.stream().map(Update::address).toList());
        parameters.addAll(Sql.arrays(updates.stream().map(Update::after).toList(), Arrays.stream(changed)));
        String sql = rows(values, parameters)
                .update(Sql.numbered(changed.length, i -> column.apply(i).sql() + " = p.v" + i, ", "));
        return Optional.of(new Write.Arrays(sql, parameters, address.table().expecting(updates.size())));
    }

    public RowFilter at(List<Values> addresses) {
        return rows("", arrays(addresses));
    }

    private RowFilter rows(String values, List<Object> parameters) {
        String given = Sql.given(address.given() + values, parameters.size());
        return new RowFilter(address.table(), given, address.matches(), parameters);
    }

    private List<Object> arrays(List<Values> addresses) {
        return new ArrayList<>(Sql.arrays(
                addresses.stream().map(Values::array).toList(),
                IntStream.range(0, address.texts().size())));
    }

    /** A stored row, and what it is to become. */
    @SuppressWarnings("ArrayRecordComponent")
    public record Update(
            Values address,
            @Nullable String[] before,
            @Nullable String[] after) {}
}
