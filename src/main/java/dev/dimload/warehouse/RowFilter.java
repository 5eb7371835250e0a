package dev.dimload.warehouse;

import java.util.List;

/**
 * Some rows of a table, as {@code t}: those that meet a condition, perhaps joined to other relations.
 *
 * @param joined a from list, or nothing
 */
public record RowFilter(Table table, String joined, String condition, List<Object> parameters) {
    public static RowFilter where(Table table, String condition, Object... parameters) {
        return new RowFilter(table, "", condition, List.of(parameters));
    }

    public RowFilter and(String more) {
        return new RowFilter(table, joined, condition + " and " + more, parameters);
    }

    /** Those that have a value in the column, and not one with this text. */
    public RowFilter otherThan(TableColumn column, String text) {
        return and(column.text() + " collate \"C\" <> " + Sql.literal(text));
    }

    /** What follows a select list. */
    public String from() {
        return " from " + table.sql() + " t" + (joined.isEmpty() ? "" : ", " + joined) + " where " + condition;
    }

    public String delete() {
        return "delete from " + table.sql() + " t" + (joined.isEmpty() ? "" : " using " + joined) + " where "
                + condition;
    }

    String update(String assignments) {
        return "update " + table.sql() + " t set " + assignments + (joined.isEmpty() ? "" : " from " + joined)
                + " where " + condition;
    }
}
