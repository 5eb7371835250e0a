package dev.dimload.dimension;

import dev.dimload.feed.DimensionFeed;
import dev.dimload.feed.Effective;
import dev.dimload.history.Arrival;
import dev.dimload.ledger.Receipt;
import dev.dimload.load.Load;
import dev.dimload.problem.Refusal;
import dev.dimload.value.FileDates;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;

/** When a load's rows were observed, and how it stands to the loads before it. */
record Timing(
        Instant fileTime,
        boolean byArrival,
        boolean rowsCarryTimes,
        boolean snapshot,
        Instant latestAllowed,
        Arrival arrival) {

    static Timing of(Load load, DimensionFeed feed) {
        Receipt receipt = load.receipt();
        Effective.Kind kind = feed.effective().kind();
        boolean snapshot = feed.snapshot().matches(receipt.name());
        boolean rowsCarryTimes = kind == Effective.Kind.COLUMN;
        Optional<Instant> given = Optional.ofNullable(receipt.asOf());
        if (given.isEmpty() && kind != Effective.Kind.ARRIVAL && (snapshot || !rowsCarryTimes)) {
            given = FileDates.in(
                            receipt.name(),
                            feed.effective().pattern(),
                            feed.intake().zone())
                    .map(FileDates.Dated::time);
        }
        if (given.isEmpty() && kind == Effective.Kind.FILENAME) {
            throw new Refusal("the feed has effective: filename, but this name holds no date; put one in it, as in "
                    + feed.name() + "_2024-03-01.csv, or use --as-of");
        }
        Instant latestAllowed = load.ticket().now().plus(Duration.ofDays(1));
        if (given.filter(latestAllowed::isBefore).isPresent()) {
            throw new Refusal(
                    "it is dated " + given.get() + ", more than a day ahead; mend the date, or set effective: arrival");
        }
        return new Timing(
                given.orElse(receipt.arrivedAt()),
                given.isEmpty() && !rowsCarryTimes,
                rowsCarryTimes,
                snapshot,
                latestAllowed,
                new Arrival(load.id(), receipt.arrivedAt()));
    }
}
