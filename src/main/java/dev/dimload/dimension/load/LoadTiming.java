package dev.dimload.dimension.load;

import dev.dimload.feed.DimensionFeed;
import dev.dimload.feed.Effective;
import dev.dimload.history.Arrival;
import dev.dimload.ledger.EffectiveTime;
import dev.dimload.ledger.Receipt;
import dev.dimload.load.FileDating;
import dev.dimload.load.Load;
import java.time.Instant;
import java.util.Objects;

/** When a load's rows were observed, and how it stands to the loads before it. */
record LoadTiming(Instant fileTime, boolean rowsCarryTimes, boolean snapshot, Instant latestAllowed, Arrival arrival) {

    static LoadTiming of(Load load, DimensionFeed feed, EffectiveTime effective) {
        Receipt receipt = load.receipt();
        return new LoadTiming(
                Objects.requireNonNullElse(effective.time(), receipt.arrivedAt()),
                feed.effective().kind() == Effective.Kind.COLUMN,
                feed.snapshot().matches(receipt.name()),
                load.ticket().now().plus(FileDating.FURTHEST_AHEAD),
                new Arrival(load.id(), receipt.arrivedAt()));
    }
}
