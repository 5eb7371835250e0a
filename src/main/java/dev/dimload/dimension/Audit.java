package dev.dimload.dimension;

import dev.dimload.feed.SystemColumns.Role;
import dev.dimload.history.Values;
import dev.dimload.history.Version;
import dev.dimload.ledger.Ledger;
import dev.dimload.warehouse.TableColumn;
import dev.dimload.warehouse.TimeColumn;
import java.time.ZoneId;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The audit columns: who made or changed a row, and when. */
public final class Audit {
    private final Map<Role, Integer> slots;
    private final Map<Role, TimeColumn> times = new EnumMap<>(Role.class);
    private final List<TableColumn> columns;

    Audit(Map<Role, Integer> slots, List<TableColumn> columns, ZoneId zone) {
        this.slots = slots;
        this.columns = columns;
        slots.forEach((role, slot) -> {
            if (role == Role.CREATED_AT || role == Role.UPDATED_AT) {
                times.put(role, SystemCells.time(columns.get(slot), zone));
            }
        });
    }

    Version stamp(Version row, boolean inserted, Ledger.Ticket ticket) {
        if (slots.isEmpty()) {
            return row;
        }
        @Nullable String[] values = row.values().copy(columns.size());
        slots.forEach((role, slot) -> {
            boolean creation = role == Role.CREATED_AT || role == Role.CREATED_BY;
            TimeColumn time = times.get(role);
            // An updated_* column stays null until the row changes, unless the table forbids that.
            if (creation == inserted || (inserted && columns.get(slot).notNull())) {
                values[slot] = time == null ? ticket.user() : time.write(ticket.now());
            } else if (inserted) {
                values[slot] = null;
            }
        });
        return row.with(new Values(values));
    }
}
