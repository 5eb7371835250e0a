package dev.dimload.warehouse;

import dev.dimload.value.ColumnType;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Completes rows with what only PostgreSQL can tell: how it spells the values of types that dimload does not know, such
 * as money, and the defaults of columns that a file lacks.
 *
 * @param columns the first cells of each row belong to these
 * @param absent the positions of the columns that the file lacks
 */
public record ServerValues(Session session, List<TableColumn> columns, Set<Integer> absent) {
    public ServerValues(Session session, List<TableColumn> columns) {
        this(session, columns, Set.of());
    }

    public boolean areNeeded() {
        return IntStream.range(0, columns.size())
                .anyMatch(cell -> expression(cell).isPresent());
    }

    /** Rewrites the cells in place. */
    public void complete(List<@Nullable String[]> rows) {
        for (int position = 0; position < columns.size() && !rows.isEmpty(); position++) {
            int cell = position;
            expression(cell).ifPresent(value -> {
                String sql = "select " + value + " from " + Sql.unnest(1) + " order by n";
                Iterator<String> filled = session.texts(
                                sql, Sql.arrays(rows, IntStream.of(cell)).toArray())
                        .iterator();
                rows.forEach(row -> row[cell] = filled.next());
            });
        }
    }

    private Optional<String> expression(int cell) {
        TableColumn column = columns.get(cell);
        ColumnType type = column.type();
        if (absent.contains(cell)) {
            return Optional.ofNullable(column.generator()).map(value -> "(" + value + ")::" + type.sql() + "::text");
        }
        if (type.kind() != ColumnType.Kind.OTHER) {
            return Optional.empty();
        }
        // A value that is too long stays as it is, for the insert to refuse.
        String stored = "u.c0::" + type.sql();
        return Optional.of(
                type.sql().equals(type.castSql())
                        ? stored + "::text"
                        : "case when %1$s = %2$s then %1$s::text else u.c0 end".formatted(stored, column.cast("u.c0")));
    }
}
