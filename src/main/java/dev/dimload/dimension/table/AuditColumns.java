package dev.dimload.dimension.table;

import static java.util.Objects.requireNonNull;

import dev.dimload.dimension.table.VersionColumns.FlagColumn;
import dev.dimload.feed.SystemColumns.Role;
import dev.dimload.history.Edit;
import dev.dimload.history.Values;
import dev.dimload.history.Version;
import dev.dimload.ledger.Ledger;
import dev.dimload.warehouse.TableColumn;
import dev.dimload.warehouse.TimeColumn;
import java.time.Instant;
import java.time.ZoneId;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The columns that describe a row and not its member: who made or changed it and when, and dbt's marks. */
public final class AuditColumns {
    private final Map<Role, Integer> slots;
    private final Map<Role, TimeColumn> times = new EnumMap<>(Role.class);
    private final List<TableColumn> columns;

    AuditColumns(Map<Role, Integer> slots, List<TableColumn> columns, ZoneId zone) {
        this.slots = slots;
        this.columns = columns;
        slots.forEach((role, slot) -> {
            if (role == Role.CREATED_AT || role == Role.UPDATED_AT || role == Role.VERSION_TIME) {
                times.put(role, VersionColumns.time(columns.get(slot), zone));
            }
        });
    }

    /** The same edit, with these columns filled in the row that it leaves. */
    public Edit stamp(Edit edit, Ledger.Ticket ticket) {
        Version row = edit.after();
        Version before = edit.before();
        boolean inserted = before == null;
        if (slots.isEmpty()) {
            return edit;
        }
        @Nullable String[] values = row.values().copy(columns.size());
        slots.forEach((role, slot) -> {
            boolean creation = role == Role.CREATED_AT || role == Role.CREATED_BY;
            TimeColumn time = times.get(role);
            if (role == Role.DELETED) {
                values[slot] =
                        inserted ? FlagColumn.ofDeletion(columns.get(slot)).no() : values[slot];
            } else if (role == Role.VERSION_TIME) {
                Instant start = row.period().from();
                if (before == null || !Objects.equals(before.period().from(), start)) {
                    values[slot] = requireNonNull(time).write(start == null ? ticket.now() : start);
                }
            } else if (creation == inserted || (inserted && columns.get(slot).notNull())) {
                // An updated_* column stays null until the row changes, unless the table forbids that.
                values[slot] = time == null ? ticket.user() : time.write(ticket.now());
            } else if (inserted) {
                values[slot] = null;
            }
        });
        return new Edit(before, row.with(new Values(values)));
    }
}
