package dev.dimload.load;

import dev.dimload.feed.Column;
import dev.dimload.warehouse.Table;
import java.util.List;

/** dimload never retypes a column, so it says when a feed file and a table of its own have come to differ. */
public final class Retyping {
    private Retyping() {}

    public static List<String> notes(Table table, List<Column> columns) {
        return columns.stream()
                .flatMap(column -> table
                        .column(column.name())
                        .filter(stored -> table.owned() && !stored.type().equals(column.type()))
                        .map(stored ->
                                "%s is read as %s, its type in the table, not as the feed's %s; to change it, run: alter table %s alter %s type %s"
                                        .formatted(
                                                column.name(),
                                                stored.type().sql(),
                                                column.type().sql(),
                                                table.sql(),
                                                stored.sql(),
                                                column.type().sql()))
                        .stream())
                .toList();
    }
}
