package dev.dimload.warehouse;

import static java.util.Objects.requireNonNull;

import dev.dimload.feed.TableName;
import dev.dimload.value.Names;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * A table as the catalog has it.
 *
 * @param owned whether dimload created it, and so may add columns and indexes to it
 * @param writable false for a view or a foreign table
 * @param copyable false where rules or row security need a plain insert
 * @param indexes the leading expressions of each index that can find a row
 */
public record Table(
        TableName name,
        List<TableColumn> columns,
        boolean owned,
        boolean writable,
        boolean copyable,
        List<List<String>> indexes,
        long estimatedRows) {

    /** Where a row of the relation {@code t} lies, and which transaction wrote it. */
    public static final String ADDRESS = "concat_ws(' ', t.ctid, t.xmin, t.tableoid)";

    public String sql() {
        return Sql.name(requireNonNull(name.schema())) + "." + Sql.name(name.name());
    }

    /** The column of exactly this name, else of this name in another case. */
    public Optional<TableColumn> column(String wanted) {
        return columns.stream()
                .filter(column -> column.name().equals(wanted))
                .findFirst()
                .or(() -> columns.stream()
                        .filter(column -> column.name().equalsIgnoreCase(wanted))
                        .findFirst());
    }

    public boolean hasRows(Session session) {
        return session.exists("select from " + sql());
    }

    public String lacks(String wanted) {
        List<String> names = columns.stream().map(TableColumn::name).toList();
        return name + " has no column " + wanted
                + Names.nearest(wanted, names)
                        .map(near -> "; did you mean " + near + "?")
                        .orElse("; it has " + String.join(", ", names));
    }

    /** Whether an index starts with all of these columns, or is made of nothing but some of them. */
    public boolean isIndexedOn(List<TableColumn> key, boolean ignoresCase) {
        Set<String> wanted = key.stream()
                .map(column -> bare(
                        KeyProbe.folds(column, ignoresCase) ? "lower(rtrim(" + column.name() + "))" : column.name()))
                .collect(Collectors.toSet());
        return indexes.stream()
                .anyMatch(index -> index.stream()
                        .limit(key.size())
                        .map(Table::bare)
                        .collect(Collectors.toSet())
                        .equals(wanted));
    }

    private static String bare(String expression) {
        return expression
                .replace("::text", "")
                .replace("lower(rtrim(", "lower rtrim ")
                .replaceAll("[\"()]", "");
    }
}
