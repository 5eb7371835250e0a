package dev.dimload.action;

import dev.dimload.dimension.table.DimensionTable;
import dev.dimload.history.Attribute;
import dev.dimload.history.Field;
import dev.dimload.history.Version;
import dev.dimload.ledger.FeedStates;
import dev.dimload.value.ColumnType;
import dev.dimload.warehouse.Session;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Tells the values that dimload gives a dimension's cells without a record in the journal: a placeholder's, and a Type 6
 * column's current value, which is filled in when its column is added.
 */
final class DerivedCells {
    /** From the slot of each column that holds or has held a current value to the slot whose value that is. */
    private final Map<Integer, Integer> sources = new HashMap<>();

    private final Map<Integer, @Nullable String> placeholders = new HashMap<>();
    private final List<Field> fields;

    DerivedCells(Session session, DimensionTable dimension) {
        this.fields = dimension.rules().fields();
        List<String> names = dimension.slotNames();
        new FeedStates(session, dimension.feed().name()).currentValueColumns().forEach((current, source) -> {
            if (names.contains(current) && names.contains(source)) {
                sources.put(names.indexOf(current), names.indexOf(source));
            }
        });
        for (Attribute attribute : dimension.rules().attributes()) {
            attribute.currentValue().ifPresent(current -> sources.put(current.slot(), attribute.slot()));
            if (dimension.hasPlaceholder(attribute.slot())) {
                placeholders.put(attribute.slot(), dimension.placeholder(attribute.slot(), "a stand-in needs a value"));
            }
        }
    }

    /** {@code member} is all the rows that have this one's key. */
    boolean contains(Version row, int slot, List<Version> member) {
        ColumnType type = fields.get(slot).type();
        String value = row.values().get(slot);
        Integer source = sources.get(slot);
        if (source != null) {
            return member.stream()
                    .anyMatch(version -> type.same(version.values().get(source), value));
        }
        return row.inferred() && type.same(placeholders.get(slot), value);
    }
}
