package dev.dimload.action;

import dev.dimload.feed.Column;
import dev.dimload.load.Retyping;
import dev.dimload.value.ColumnType;
import dev.dimload.warehouse.Table;
import dev.dimload.warehouse.TableColumn;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;

/** Compares a feed's columns with its table's, for dimensions and facts alike. */
public final class ColumnCheck {
    private ColumnCheck() {}

    /** {@code written} holds every column of the table that a load fills. */
    public static List<Finding> of(Table table, List<Column> columns, Collection<TableColumn> written) {
        List<Finding> findings = new ArrayList<>();
        Retyping.notes(table, columns).forEach(note -> findings.add(Finding.advice(note)));
        for (Column column : columns) {
            TableColumn stored = table.column(column.name()).orElse(null);
            if (table.owned() && stored == null) {
                findings.add(Finding.advice("the next load adds the column " + column.name() + " to " + table.name()));
            } else if (!table.owned() && stored != null && statesAnotherType(column, stored)) {
                findings.add(Finding.advice("%s is read as %s, its type in the table, not as the feed's %s"
                        .formatted(
                                column.name(),
                                stored.type().sql(),
                                column.type().sql())));
            }
        }
        table.columns().stream()
                .filter(column -> column.notNull() && column.generator() == null && !written.contains(column))
                .forEach(column -> findings.add(Finding.inFeed(
                        "%s.%s is NOT NULL with no default, and the feed does not fill it; add it to the feed, or give it a default"
                                .formatted(table.name(), column.name()))));
        return findings;
    }

    // Text is what a column has when the feed file names no type.
    private static boolean statesAnotherType(Column column, TableColumn stored) {
        return !column.type().equals(ColumnType.TEXT) && !column.type().equals(stored.type());
    }
}
