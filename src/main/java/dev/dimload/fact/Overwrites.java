package dev.dimload.fact;

import dev.dimload.feed.FactFeed;
import dev.dimload.history.Outcome;
import dev.dimload.ledger.FactBlocks;
import dev.dimload.ledger.FactBlocks.Kind;
import dev.dimload.ledger.Ledger;
import dev.dimload.ledger.LoadRecord;
import dev.dimload.load.Load;
import dev.dimload.problem.Refusal;
import dev.dimload.warehouse.Sql;
import dev.dimload.warehouse.TableColumn;
import java.util.List;

/** Facts apply in order of arrival, so a file that comes out of turn is checked for what it would overwrite. */
record Overwrites(Load load, FactTable facts, FactBlocks blocks) {

    /** Whether the load leaves the table other than it found it. */
    boolean changedTable() {
        if (facts.feed().mode() == FactFeed.Mode.KEY) {
            return load.tally().of(Outcome.NEW) + load.tally().of(Outcome.TYPE1) > 0;
        }
        String added = rows(facts.columns(), List.of(load.id()), Kind.ADDED);
        String removed = rows(facts.columns(), List.of(load.id()), Kind.REMOVED);
        return load.session()
                .exists("(%1$s except all %2$s) union all (%2$s except all %1$s)".formatted(added, removed));
    }

    /** Refuses a repaired file that would put its rows over those of a file that arrived after it. */
    void checkRepaired() {
        if (load.receipt().retries() == null || facts.feed().mode() == FactFeed.Mode.APPEND) {
            return;
        }
        List<LoadRecord> later = new Ledger(load.session())
                .inForceArrivedAfter(facts.feed().name(), load.receipt().arrivedAt());
        if (!later.isEmpty() && overwrites(later)) {
            throw new Refusal("it first arrived before "
                    + later.get(0).receipt().name() + ", and would overwrite facts that were loaded since. "
                    + "If that is meant, load it with dimload load --again; else take those rows out");
        }
    }

    private boolean overwrites(List<LoadRecord> later) {
        FactFeed.Mode mode = facts.feed().mode();
        // The ledger does not keep which rows a later file confirmed, so any of them may be one that this file changes.
        boolean confirmed = load.tally().of(Outcome.TYPE1) > 0
                && later.stream().anyMatch(other -> other.counts().of(Outcome.UNCHANGED) > 0);
        return mode == FactFeed.Mode.REPLACE_ALL
                || confirmed
                || load.session()
                        .exists(rows(
                                        facts.identity(),
                                        List.of(load.id()),
                                        mode == FactFeed.Mode.KEY ? Kind.UPDATED : Kind.ADDED)
                                + " intersect "
                                + rows(
                                        facts.identity(),
                                        later.stream().map(LoadRecord::id).toList(),
                                        Kind.ADDED,
                                        Kind.UPDATED));
    }

    private String rows(List<TableColumn> columns, List<Long> loads, Kind... kinds) {
        return "select row(" + Sql.list(columns, TableColumn::sql) + ")::text from " + blocks.unpack(loads, kinds);
    }
}
