package dev.dimload.warehouse;

import dev.dimload.value.ColumnType;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A column as the catalog has it.
 *
 * @param number its place in the table, which a rename keeps
 * @param generator the expression that fills it when an insert leaves it out
 * @param computed whether it is generated from other columns, and so cannot be written
 */
public record TableColumn(
        int number,
        String name,
        ColumnType type,
        boolean isEnum,
        @Nullable Collation collation,
        boolean notNull,
        @Nullable String generator,
        @Nullable String sequence,
        boolean computed) {

    /** A literal and its casts, as the catalog spells them. */
    private static final Pattern CONSTANT = Pattern.compile(
            "\\(*(B?('[^']*')+|[\\d.]+|true|false|ARRAY\\[])(\\)|::[\\w\" .\\[\\]]+(\\([\\d,]+\\)[a-z \\[\\]]*)?)*+");

    /** {@code sql} is its name, quoted. One that is not {@code deterministic} takes some different texts for equal. */
    public record Collation(String sql, boolean deterministic) {}

    public static List<String> names(List<TableColumn> columns) {
        return columns.stream().map(TableColumn::name).toList();
    }

    /** {@link Sql#rowText} of these columns of the relation {@code t}. Citus cannot pass on a row of no columns. */
    public static String rowText(List<TableColumn> columns) {
        return columns.isEmpty() ? "'()'::text" : Sql.rowText(Sql.list(columns, column -> "t." + column.sql()));
    }

    /** SQL for whether the relation {@code t} has a value in any of these columns. */
    public static String anyValue(List<TableColumn> columns) {
        return columns.isEmpty()
                ? "false"
                : "not (row(" + Sql.list(columns, column -> "t." + column.sql()) + ") is null)";
    }

    public String sql() {
        return Sql.name(name);
    }

    /** Its value in the relation {@code t}, as canonical text. */
    public String text() {
        return "t." + sql() + "::text";
    }

    /** SQL for its value in the relation {@code t}, or for its default in place of a null. */
    public String orDefault() {
        return generator == null ? "t." + sql() : "coalesce(t." + sql() + ", " + generator + ")";
    }

    /**
     * SQL for whether the relation {@code t} has a value in it that the database would not give again. Only a constant
     * default counts, since working out any other could draw on a sequence, or fail.
     */
    public String hasOwnValue() {
        String isDefault = generator != null && CONSTANT.matcher(generator).matches()
                ? "%s collate \"C\" = (%s)::%s::text".formatted(text(), generator, type.sql())
                : "false";
        return "(t.%s is not null and not %s)".formatted(sql(), isDefault);
    }

    public String cast(String text) {
        return text + "::" + type.castSql();
    }
}
