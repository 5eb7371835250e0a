package dev.dimload.fact;

import dev.dimload.feed.FactFeed;
import dev.dimload.history.Outcome;
import dev.dimload.ledger.EffectiveTime;
import dev.dimload.ledger.FactBlocks;
import dev.dimload.ledger.FactBlocks.Effect;
import dev.dimload.ledger.Ledger;
import dev.dimload.ledger.LoadRecord;
import dev.dimload.load.RowTally;
import dev.dimload.load.TableLoad;
import dev.dimload.problem.Refusal;
import dev.dimload.warehouse.Session;
import dev.dimload.warehouse.Sql;
import dev.dimload.warehouse.TableColumn;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Facts that have no dates to go by apply in order of arrival, so a file that comes out of turn is checked for what it would overwrite. */
record OutOfTurnCheck(Session session, TableLoad.Start start, RowTally tally, FactTable facts, FactBlocks blocks) {

    /** For a file that was loaded before: whether it changes facts that later loads wrote. */
    boolean putsOldValuesBack() {
        Ledger ledger = new Ledger(session);
        long first = ledger.latestInForce(facts.feed().name(), start.receipt().name())
                .orElseThrow()
                .id();
        return changedTable() && meets(ledger.inForceSince(facts.feed().name(), first));
    }

    /** Refuses a repaired file that would put its rows over those of a file that arrived after it. */
    void checkRepaired() {
        if (start.receipt().retries() == null || facts.feed().mode() == FactFeed.LoadMode.APPEND) {
            return;
        }
        List<LoadRecord> later = new Ledger(session)
                .inForceArrivedAfter(facts.feed().name(), start.receipt().arrivedAt()).stream()
                        .filter(other -> !datesDecide(start.effective(), other.effective()))
                        .toList();
        if (!later.isEmpty() && (meets(later) || later.stream().anyMatch(this::mayHaveConfirmed))) {
            throw new Refusal("it first arrived before "
                    + later.get(0).name() + ", and would overwrite facts that were loaded since. "
                    + "If that is meant, load it with dimload load --again; else take those rows out");
        }
    }

    private static boolean datesDecide(EffectiveTime one, @Nullable EffectiveTime other) {
        return other != null && one.isGiven() && other.isGiven() && !Objects.equals(one.time(), other.time());
    }

    private boolean changedTable() {
        if (facts.feed().mode() == FactFeed.LoadMode.KEY) {
            return tally.of(Outcome.TYPE1) > 0;
        }
        String added = rows(facts.columns(), List.of(start.id()), Effect.ADDED);
        String removed = rows(facts.columns(), List.of(start.id()), Effect.REMOVED);
        return session.exists("(%1$s except all %2$s) union all (%2$s except all %1$s)".formatted(added, removed));
    }

    /** Whether this load overwrites a key or a slice that one of these gave. */
    private boolean meets(List<LoadRecord> later) {
        FactFeed.LoadMode mode = facts.feed().mode();
        if (mode == FactFeed.LoadMode.REPLACE_ALL) {
            return true;
        }
        Effect overwriting = mode == FactFeed.LoadMode.KEY ? Effect.UPDATED : Effect.ADDED;
        String own = rows(facts.identity().columns(), List.of(start.id()), overwriting);
        List<Long> ids = later.stream().map(LoadRecord::id).toList();
        return session.exists(own + " intersect "
                + rows(facts.identity().columns(), ids, Effect.ADDED, Effect.UPDATED, Effect.CONFIRMED));
    }

    /** Where the keys of a load's unchanged rows were not kept, any of them may be one that this file changes. */
    private boolean mayHaveConfirmed(LoadRecord later) {
        return tally.of(Outcome.TYPE1) > 0
                && later.counts().of(Outcome.UNCHANGED) > blocks.count(later.id(), Effect.CONFIRMED);
    }

    private String rows(List<TableColumn> columns, List<Long> loads, Effect... effects) {
        return "select row(" + Sql.list(columns, TableColumn::sql) + ")::text from " + blocks.unpack(loads, effects);
    }
}
