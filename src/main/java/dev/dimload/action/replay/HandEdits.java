package dev.dimload.action.replay;

import com.carrotsearch.hppc.LongHashSet;
import dev.dimload.history.Field;
import dev.dimload.history.Merge;
import dev.dimload.problem.Refusal;
import dev.dimload.value.MessageText;
import dev.dimload.warehouse.Table;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/** The members whose rows a replay must not overwrite unless it is forced, each under its number in the journal. */
final class HandEdits {

    private final LongHashSet edited = new LongHashSet();
    private final LongHashSet unverifiable = new LongHashSet();
    private final List<Field> loaded;
    private final List<String> overwritten = new ArrayList<>();
    private final List<String> perhapsOverwritten = new ArrayList<>();

    /** {@code loaded} are the columns that loads have filled so far. */
    HandEdits(List<Field> loaded) {
        this.loaded = loaded;
    }

    void noteEdited(long member) {
        edited.add(member);
    }

    /** The ledger has no digest by which to check its rows, so any value that the inputs do not give may be an edit. */
    void noteUnverifiable(long member) {
        unverifiable.add(member);
    }

    /** For a member that the replay would change. */
    void check(long member, Merge merge, Supplier<String> key) {
        if (edited.contains(member)) {
            list(key, overwritten);
        } else if (unverifiable.contains(member) && merge.losesAnything(loaded)) {
            list(key, perhapsOverwritten);
        }
    }

    boolean anyAtRisk() {
        return !overwritten.isEmpty() || !perhapsOverwritten.isEmpty();
    }

    void refuseIfAtRisk(Table table) {
        if (!overwritten.isEmpty()) {
            throw Rebuild.handEdits(table, overwritten);
        }
        if (!perhapsOverwritten.isEmpty()) {
            throw new Refusal(
                    "it would overwrite values in %s that may have been changed by hand: %s. That cannot be told for rows that release 0.1 added, or once a column was dropped. See them with --dry-run --force, and then give --force",
                    table.name(), MessageText.firstOf(perhapsOverwritten));
        }
    }

    private static void list(Supplier<String> key, List<String> keys) {
        if (keys.size() <= MessageText.MAX_LISTED) {
            keys.add(key.get());
        }
    }
}
