package dev.dimload.action.replay;

import dev.dimload.dimension.table.DimensionTable;
import dev.dimload.dimension.table.VersionStore;
import dev.dimload.history.LoadedCells;
import dev.dimload.history.Version;
import dev.dimload.ledger.FormerValues;
import dev.dimload.warehouse.Session;
import dev.dimload.warehouse.TableColumn;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Gathers, while a dimension is rewound, the values that its loads wrote to columns that have since left the feed. */
final class FormerColumns {
    private final FormerValues ledger;
    private final DimensionTable wide;
    private final VersionStore versions;
    private final DerivedCells derived;
    private final Map<Integer, List<Version>> rowsBySlot = new HashMap<>();

    /** {@code wide} is the same table with its former columns as slots. */
    FormerColumns(Session session, DimensionTable live, DimensionTable wide, DerivedCells derived) {
        this.ledger = new FormerValues(session, live.feed().name());
        this.wide = wide;
        this.versions = new VersionStore(session, wide, note -> {});
        this.derived = derived;
        IntStream.range(0, wide.slots().size())
                .filter(slot -> !live.filledColumns().contains(wide.slots().get(slot)))
                .forEach(slot -> rowsBySlot.put(slot, new ArrayList<>()));
    }

    /** Keeps the digests of removed rows from fitting later ones. A key from a sequence sees to that by itself. */
    static void forgetRemoved(Session session, DimensionTable dimension) {
        if (dimension.system().surrogate().map(TableColumn::sequence).isEmpty()) {
            new FormerValues(session, dimension.feed().name()).reconcile(dimension.table());
        }
    }

    /** For a member whose digests show that nobody has edited it. */
    void note(List<Version> stored, LoadedCells loaded) {
        rowsBySlot.forEach((slot, rows) -> stored.stream()
                .filter(row -> row.values().get(slot) != null
                        && (loaded.contains(row, slot) || derived.contains(row, slot, stored)))
                .forEach(rows::add));
    }

    void flush() {
        rowsBySlot.forEach((slot, rows) -> {
            if (!rows.isEmpty()) {
                ledger.insert(versions.filter(rows), identity(), wide.slots().get(slot));
                rows.clear();
            }
        });
    }

    private List<TableColumn> identity() {
        return wide.system()
                .surrogate()
                .map(List::of)
                .orElseGet(() -> Stream.concat(wide.key().columns().stream(), wide.system().validFrom().stream())
                        .toList());
    }
}
