package dev.dimload.action;

import dev.dimload.dimension.table.DimensionTable;
import dev.dimload.history.Field;
import dev.dimload.history.Values;
import dev.dimload.history.Version;
import dev.dimload.ledger.FormerValues;
import dev.dimload.warehouse.Results;
import dev.dimload.warehouse.Session;
import dev.dimload.warehouse.TableColumn;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.lang3.ArrayUtils;
import org.jspecify.annotations.Nullable;

/** Gathers, while a dimension is rewound, the values that its loads wrote to columns that have since left the feed. */
final class FormerColumns {
    private final FormerValues ledger;
    private final DimensionTable wide;
    private final Set<Integer> slots = new HashSet<>();
    private final Map<Integer, List<Values>> unwritten = new HashMap<>();

    /** {@code wide} is the same table with its former columns as slots. Some of those {@code takenUp} may be coming back. */
    FormerColumns(Session session, DimensionTable live, DimensionTable wide, List<String> takenUp) {
        this.ledger = new FormerValues(session, live.feed().name());
        this.wide = wide;
        IntStream.range(0, wide.slots().size())
                .filter(slot -> !live.filledColumns().contains(wide.slots().get(slot))
                        || takenUp.contains(wide.slots().get(slot).name()))
                .forEach(slots::add);
    }

    Member of(List<Version> stored) {
        return new Member(stored);
    }

    void flush() {
        List<TableColumn> identity =
                wide.system().surrogate().map(List::of).orElse(wide.key().columns());
        unwritten.forEach((slot, rows) -> ledger.insert(
                Stream.concat(identity.stream(), Stream.of(wide.slots().get(slot)))
                        .toList(),
                rows.iterator()));
        unwritten.clear();
    }

    private Values identityAndValue(Version row, int slot) {
        int parts = wide.key().size();
        @Nullable
        String[] identity = row.id() == Version.NO_ID ? row.values().copy(parts) : Results.row(Long.toString(row.id()));
        return new Values(ArrayUtils.add(identity, row.values().get(slot)));
    }

    /** The cells of one member that loads wrote. */
    final class Member {
        private record Cell(@Nullable Values address, int slot) {}

        private final List<Version> stored;
        private final Set<Cell> written = new HashSet<>();

        private Member(List<Version> stored) {
            this.stored = stored;
        }

        /** A load that had these columns wrote these rows. */
        void note(Stream<Version> rows, List<Field> columns) {
            if (!slots.isEmpty()) {
                rows.forEach(row -> columns.forEach(field -> written.add(new Cell(row.address(), field.slot()))));
            }
        }

        /** For a member whose digests show that nobody has edited it. */
        void keep() {
            for (int slot : slots) {
                for (Version row : stored) {
                    if (row.values().get(slot) != null && written.contains(new Cell(row.address(), slot))) {
                        unwritten
                                .computeIfAbsent(slot, any -> new ArrayList<>())
                                .add(identityAndValue(row, slot));
                    }
                }
            }
        }
    }
}
