package dev.dimload.dimension.table;

import dev.dimload.problem.WrongSetup;
import dev.dimload.value.BadValue;
import dev.dimload.value.ColumnType;
import dev.dimload.value.Notation;
import dev.dimload.warehouse.Sql;
import dev.dimload.warehouse.TableColumn;
import java.time.ZoneOffset;
import java.util.List;

/** A yes-or-no column of any type, with the two values that it holds as canonical text. */
record FlagColumn(TableColumn column, String yes, String no) {

    /** Empty values mean the type's own pair. */
    static FlagColumn of(TableColumn column, List<String> values) {
        List<String> pair = values.isEmpty() ? usualPair(column) : values;
        try {
            Notation notation = Notation.plain(ZoneOffset.UTC);
            return new FlagColumn(
                    column,
                    column.type().read(pair.get(0), notation),
                    column.type().read(pair.get(1), notation));
        } catch (BadValue bad) {
            throw new WrongSetup("the values %s do not fit the column %s (%s): %s"
                    .formatted(pair, column.name(), column.type().sql(), bad.getMessage()));
        }
    }

    /** dbt writes its flag as text, in this spelling. */
    static FlagColumn ofDeletion(TableColumn column) {
        return of(column, column.type().kind() == ColumnType.Kind.TEXT ? List.of("True", "False") : List.of());
    }

    String write(boolean set) {
        return set ? yes : no;
    }

    /** Never null. */
    String isSet() {
        return holds(yes);
    }

    String isNeither() {
        return "t." + column.sql() + " is not null and not " + holds(yes) + " and not " + holds(no);
    }

    private String holds(String value) {
        if (column.type().kind() == ColumnType.Kind.BOOLEAN) {
            return "(t." + column.sql() + " is " + value + ")";
        }
        return "(lower(rtrim(" + column.text() + ")) is not distinct from lower(" + Sql.literal(value) + "))";
    }

    private static List<String> usualPair(TableColumn column) {
        return column.type().kind() == ColumnType.Kind.TEXT ? List.of("Y", "N") : List.of("1", "0");
    }
}
