package dev.dimload.action.replay;

import dev.dimload.dimension.keys.DimensionLookups;
import dev.dimload.dimension.keys.Repointing;
import dev.dimload.dimension.table.VersionStore;
import dev.dimload.history.Edit;
import dev.dimload.history.Version;
import java.util.ArrayList;
import java.util.List;

/** Writes what undo or a replay does to a dimension's rows, in an order that its indexes and its facts' foreign keys allow. */
record VersionRemover(VersionStore versions, Repointing repointing, DimensionLookups lookups) {
    /** {@code updates} and {@code toDelete} must have been noted for re-pointing, which deletes rows once no fact needs them. */
    void apply(List<Edit> updates, List<Version> toDelete) {
        lookups.note(updates);
        lookups.noteRemoved(toDelete.stream().mapToLong(Version::id));
        List<Edit> edits = new ArrayList<>(updates);
        if (repointing.hasFacts()) {
            // A foreign key would not let them go before the facts have moved, so for now they only make way.
            toDelete.forEach(
                    row -> edits.add(new Edit(row, row.with(row.period().emptied()))));
        } else if (!toDelete.isEmpty()) {
            versions.takeBack(toDelete);
        }
        // Rows stop being current before others become so, which keeps a unique index on current rows true throughout.
        versions.apply(edits.stream().filter(edit -> !edit.after().period().current()));
        versions.apply(edits.stream().filter(edit -> edit.after().period().current()));
    }
}
