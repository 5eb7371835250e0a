package dev.dimload.dimension.load;

import dev.dimload.feed.DimensionFeed;
import dev.dimload.feed.Effective;
import dev.dimload.history.Arrival;
import dev.dimload.ledger.FeedState;
import dev.dimload.ledger.LoadRecord;
import dev.dimload.ledger.Receipt;
import dev.dimload.load.FileDating;
import dev.dimload.load.TableLoad;
import java.time.Instant;
import java.util.Objects;

/**
 * When a load's rows were observed, and how it stands to the loads before it.
 *
 * @param epoch the first load under today's rules of history
 * @param highWaterMark the latest time at which an earlier load observed anything
 */
record LoadTiming(
        Instant fileTime,
        boolean rowsCarryTimes,
        boolean snapshot,
        Instant latestAllowed,
        Arrival arrival,
        long epoch,
        Instant highWaterMark) {

    /** {@code sealsHistory} where the rules have changed since the last load. */
    static LoadTiming of(DimensionFeed feed, TableLoad.Start start, boolean sealsHistory) {
        Receipt receipt = start.receipt();
        return new LoadTiming(
                Objects.requireNonNullElse(start.effective().time(), receipt.arrivedAt()),
                feed.effective().kind() == Effective.TimeSource.COLUMN,
                feed.snapshot().matches(receipt.name()),
                start.ticket().now().plus(FileDating.FURTHEST_AHEAD),
                new Arrival(start.id(), receipt.arrivedAt()),
                start.state()
                        .filter(any -> !sealsHistory)
                        .map(FeedState::epoch)
                        .orElse(start.id() == LoadRecord.DRY_RUN ? Long.MAX_VALUE : start.id()),
                start.state().map(FeedState::highWaterMark).orElse(Instant.MIN));
    }
}
