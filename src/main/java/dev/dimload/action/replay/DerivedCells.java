package dev.dimload.action.replay;

import dev.dimload.dimension.table.DimensionTable;
import dev.dimload.history.Attribute;
import dev.dimload.history.Version;
import dev.dimload.ledger.FeedStates;
import dev.dimload.value.ColumnType;
import dev.dimload.warehouse.Session;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Tells the values that dimload gives a dimension's cells without a record in the journal: a placeholder's, and a Type 6
 * column's current value, which is filled in when its column is added.
 */
final class DerivedCells {
    private final Session session;
    private final DimensionTable dimension;

    /** From the slot of each current value to the slot whose value that is. */
    private final Map<Integer, Integer> sources = new HashMap<>();

    /** The same for the columns that are Type 6 no longer, where later versions have left the value behind. */
    private final Map<Integer, Integer> formerSources = new HashMap<>();

    private final Map<Integer, Optional<String>> placeholders = new HashMap<>();

    DerivedCells(Session session, DimensionTable dimension) {
        this.session = session;
        this.dimension = dimension;
        for (Attribute attribute : dimension.rules().attributes()) {
            attribute.currentValue().ifPresent(current -> sources.put(current.slot(), attribute.slot()));
        }
        List<String> names = dimension.slotNames();
        new FeedStates(session, dimension.feed().name()).currentValueColumns().forEach((current, source) -> {
            if (names.contains(current) && names.contains(source)) {
                formerSources.put(names.indexOf(current), names.indexOf(source));
            }
        });
    }

    /** {@code member} is all the rows that have this one's key. */
    boolean contains(Version row, int slot, List<Version> member) {
        ColumnType type = dimension.slots().get(slot).type();
        String value = row.values().get(slot);
        if (row.inferred() && (value == null || type.same(placeholder(slot).orElse(null), value))) {
            return true;
        }
        Integer source = sources.getOrDefault(slot, formerSources.get(slot));
        // A placeholder has its own current value, even beside versions that a correction has emptied.
        boolean followsNewest = sources.containsKey(slot) && !row.inferred();
        List<Version> versions = followsNewest ? List.of(Version.newest(member)) : member;
        return source != null
                && versions.stream()
                        .anyMatch(version -> type.same(version.values().get(source), value));
    }

    /** As the server spells it. It is read only when needed, since one that is never used need not fit its column. */
    private Optional<String> placeholder(int slot) {
        return placeholders.computeIfAbsent(
                slot,
                any -> Optional.of(slot)
                        .filter(dimension::hasPlaceholder)
                        .map(own -> dimension.placeholder(own, "a stand-in member needs a value"))
                        .flatMap(text -> session.text(
                                "select ?::"
                                        + dimension.slots().get(slot).type().sql() + "::text",
                                text)));
    }
}
