package dev.dimload.load;

import dev.dimload.feed.FactFeed;
import dev.dimload.ledger.EffectiveTime;
import dev.dimload.ledger.Ledger;
import dev.dimload.ledger.LoadRecord;
import dev.dimload.ledger.Receipt;
import java.util.Objects;

/** Decides about a file that has been loaded before. */
enum RepeatRule {
    /** It is new, or its name last had other content. */
    LOAD,
    SKIP,
    /** It may be a re-send or a real return to old values: it is skipped if it would change nothing, and else fails. */
    SKIP_IF_HARMLESS;

    static RepeatRule of(Ledger ledger, Delivery delivery, TableLoad.Start start) {
        Receipt receipt = start.receipt();
        if (receipt.hash() == null
                || delivery.options().again()
                || start.state().isEmpty()) {
            return LOAD;
        }
        if (delivery.feed() instanceof FactFeed facts && facts.mode() == FactFeed.LoadMode.APPEND) {
            return ledger.inForceWithContent(receipt).isPresent() ? SKIP : LOAD;
        }
        boolean datedByArrival = start.effective().origin() == EffectiveTime.Origin.ARRIVAL;
        LoadRecord same = ledger.latestInForce(receipt.feed(), receipt.name()).orElse(null);
        if (same == null
                || !receipt.hasSameContent(same.receipt())
                || !Objects.equals(same.receipt().asOf(), receipt.asOf())) {
            return LOAD;
        }
        return datedByArrival && same.id() != start.state().orElseThrow().load() ? SKIP_IF_HARMLESS : SKIP;
    }
}
