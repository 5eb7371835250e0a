package dev.dimload.action.replay;

import dev.dimload.feed.RowFeed;
import dev.dimload.ledger.FeedState;
import dev.dimload.load.TableLoad;
import dev.dimload.problem.Refusal;
import dev.dimload.value.MessageText;
import dev.dimload.warehouse.Table;
import java.util.List;
import java.util.Optional;

/** A dimension's or a fact table's part in a replay. The table is locked, and stays as it is until {@link #merge}. */
interface Rebuild {
    /** Whether the table was dropped or emptied. */
    boolean hasLostItsRows();

    /** Fills a scratch table with the rows as they were before these loads, which are the feed's last ones. */
    void rewind(List<FeedState> loads, boolean all);

    /** The scratch table, for one load. */
    TableLoad.LockedTable scratch(RowFeed feed, long load, Optional<FeedState> state);

    /** Makes the table equal to the scratch table, and drops that. */
    void merge();

    /** With no load in force there is nothing to rewind, as if the first were still to come. */
    static long firstOf(List<FeedState> loads) {
        return loads.isEmpty() ? Long.MAX_VALUE : loads.get(0).load();
    }

    static Refusal handEdits(Table table, List<String> rows) {
        return new Refusal(
                "it would overwrite what was changed by hand in %s: %s. Put those rows back as they were, or give --force",
                table.name(), MessageText.firstOf(rows));
    }
}
