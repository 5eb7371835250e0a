package dev.dimload.value;

/** A PostgreSQL type. */
public record ColumnType(String sql) {
    public static final ColumnType TEXT = new ColumnType("text");
}
