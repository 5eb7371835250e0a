package dev.dimload.action;

import dev.dimload.ledger.FormerValues;
import dev.dimload.problem.Refusal;
import dev.dimload.warehouse.RowFilter;
import dev.dimload.warehouse.Session;
import dev.dimload.warehouse.Sql;
import dev.dimload.warehouse.Table;
import dev.dimload.warehouse.TableColumn;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/** Keeps an undo or a replay from removing a row in which someone else has put a value. */
final class RemovalGuard {
    private final Session session;
    private final FormerValues former;

    RemovalGuard(Session session, String feed) {
        this.session = session;
        this.former = new FormerValues(session, feed);
    }

    /**
     * Refuses if one of these rows has a value that no load wrote, in a column other than the {@code written} ones. A
     * default or a trigger may have filled it as the row was inserted, so such columns tell nothing.
     */
    void check(RowFilter rows, Collection<TableColumn> written) {
        Table table = rows.table();
        List<TableColumn> others = new ArrayList<>(table.columns());
        others.removeIf(column -> column.generator() != null || written.contains(column));
        if (others.isEmpty() || table.mayDropWrites()) {
            return;
        }
        others.removeAll(former.untouchedIn(rows));
        firstFilled(rows, others).ifPresent(column -> {
            throw new Refusal(
                    "rows that would be removed from %s have values in the column %s that may have been put there by hand, and would be lost; empty it in those rows first",
                    table.name(), column);
        });
    }

    private Optional<String> firstFilled(RowFilter rows, List<TableColumn> columns) {
        if (columns.isEmpty()) {
            return Optional.empty();
        }
        String filled = columns.stream()
                .map(column -> " when t.%s is not null then %s".formatted(column.sql(), Sql.literal(column.name())))
                .collect(Collectors.joining());
        String sql = "select * from (select case%s end as name%s) filled where name is not null limit 1";
        return session.text(
                sql.formatted(filled, rows.from()), rows.parameters().toArray());
    }
}
