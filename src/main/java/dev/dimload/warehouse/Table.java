package dev.dimload.warehouse;

import static java.util.Objects.requireNonNull;

import dev.dimload.feed.TableName;
import dev.dimload.problem.Outage;
import dev.dimload.problem.Refusal;
import dev.dimload.problem.WrongSetup;
import dev.dimload.value.Names;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.LongConsumer;
import java.util.stream.Collectors;

/**
 * A table as the catalog has it.
 *
 * @param owned whether dimload created it, and so may add columns and indexes to it
 * @param writable false for a view or a foreign table
 * @param copyable false where rules or row security need a plain insert
 * @param mayDropWrites whether a trigger, a rule or row security can make a statement pass over a row
 * @param lacksReplicaIdentity whether the database has publications, and the table has nothing that names a row to them
 * @param indexes the leading expressions of each index that can find a row
 * @param uniqueKey the columns of its primary key, or of an index that serves as well; none if it has neither
 */
public record Table(
        long oid,
        TableName name,
        List<TableColumn> columns,
        boolean owned,
        boolean writable,
        boolean copyable,
        boolean mayDropWrites,
        boolean lacksReplicaIdentity,
        List<List<String>> indexes,
        List<String> uniqueKey,
        Layout layout,
        long estimatedRows) {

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

    public TableColumn require(String column) {
        return column(column).orElseThrow(() -> new WrongSetup(lacks(column)));
    }

    public List<TableColumn> require(Collection<String> columns) {
        return columns.stream().map(this::require).toList();
    }

    /** Those that an insert can give a value. */
    public List<TableColumn> storedColumns() {
        return columns.stream().filter(column -> !column.computed()).toList();
    }

    public List<TableColumn> storedColumnsExcept(Collection<TableColumn> others) {
        return storedColumns().stream()
                .filter(column -> !others.contains(column))
                .toList();
    }

    /** Why dimload cannot change its rows. */
    public Optional<String> obstacle() {
        return Optional.ofNullable(writable ? layout.obstacle() : "is a view or a foreign table; name a table")
                .map(reason -> name + " " + reason);
    }

    public void checkNoObstacle() {
        obstacle().ifPresent(reason -> {
            throw new WrongSetup(reason);
        });
    }

    public boolean hasRows(Session session) {
        return session.exists("select 1 from " + sql());
    }

    public String lacks(String wanted) {
        List<String> names = TableColumn.names(columns);
        return name + " has no column " + wanted
                + Names.nearest(wanted, names)
                        .map(near -> "; did you mean " + near + "?")
                        .orElse("; it has " + String.join(", ", names));
    }

    /** A check that a statement reached this many rows. An update by address misses a row that was changed since it was read. */
    public LongConsumer expecting(long rows) {
        return reached -> {
            if (reached != rows) {
                throw mayDropWrites
                        ? new Refusal(
                                "%s took %d of %d rows, as a trigger, a rule or a policy held the others back; mend that, or leave those rows out",
                                name, reached, rows)
                        : new Outage("another program changed the table " + name + " during the load");
            }
        };
    }

    /** Refuses if a statement has left some of these rows, which it should have changed or removed. */
    public void checkNoneLeft(Session session, String rows, Object... parameters) {
        if (mayDropWrites && session.exists(rows, parameters)) {
            throw new Refusal("a trigger, a rule or a policy on " + name
                    + " held back a change to its rows; let dimload's changes through");
        }
    }

    /** Whether an index starts with these columns or expressions, in any order. */
    public boolean isIndexedOn(List<String> key) {
        Set<String> wanted = key.stream().map(Table::bare).collect(Collectors.toSet());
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
