package dev.dimload.warehouse;

import dev.dimload.value.ColumnType;
import org.jspecify.annotations.Nullable;

/**
 * A column as the catalog has it.
 *
 * @param generator the expression that fills it when an insert leaves it out
 * @param computed whether it is generated from other columns, and so cannot be written
 */
public record TableColumn(
        String name,
        ColumnType type,
        boolean notNull,
        @Nullable String generator,
        @Nullable String sequence,
        boolean computed) {

    public String sql() {
        return Sql.name(name);
    }

    /** Its value in the relation {@code t}, as canonical text. */
    public String text() {
        return "t." + sql() + "::text";
    }

    public String cast(String text) {
        return text + "::" + type.castSql();
    }
}
