package dev.dimload.warehouse;

import dev.dimload.value.ColumnType;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Lets PostgreSQL spell the values of types that dimload does not know, such as money, so that they compare rightly. */
public final class ServerSpelling {
    private ServerSpelling() {}

    /** Rewrites the cells in place. The first cells of each row belong to these columns. */
    public static void apply(Session session, List<TableColumn> columns, List<@Nullable String[]> rows) {
        for (int position = 0; position < columns.size() && !rows.isEmpty(); position++) {
            TableColumn column = columns.get(position);
            if (column.type().kind() == ColumnType.Kind.OTHER) {
                int cell = position;
                String sql = "select " + column.cast("u.c0") + "::text, u.n from " + Sql.unnest(1);
                session.list(
                        sql,
                        row -> {
                            @Nullable String[] cells = rows.get(row.getInt(2) - 1);
                            cells[cell] = row.getString(1);
                            return cells;
                        },
                        Sql.arrays(rows, IntStream.of(cell)).toArray());
            }
        }
    }

    public static boolean isNeeded(List<TableColumn> columns) {
        return columns.stream().anyMatch(column -> column.type().kind() == ColumnType.Kind.OTHER);
    }
}
