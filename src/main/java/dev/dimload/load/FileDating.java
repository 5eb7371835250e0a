package dev.dimload.load;

import static java.util.Objects.requireNonNull;

import dev.dimload.feed.DimensionFeed;
import dev.dimload.feed.Effective;
import dev.dimload.feed.FactFeed;
import dev.dimload.feed.RowFeed;
import dev.dimload.ledger.EffectiveTime;
import dev.dimload.ledger.Ledger;
import dev.dimload.ledger.LoadRecord;
import dev.dimload.ledger.Receipt;
import dev.dimload.problem.Refusal;
import dev.dimload.value.FileDates;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** Decides when a file takes effect. */
public final class FileDating {
    /** A time this far ahead of the database's clock is taken for a mistake. */
    public static final Duration FURTHEST_AHEAD = Duration.ofDays(1);

    /** The only layout that dated a load before the ledger kept its time. */
    private static final Pattern YEAR_FIRST = Pattern.compile("(19|20)\\d\\d([-_.]?)\\d\\d\\2\\d\\d");

    private FileDating() {}

    static EffectiveTime of(Ledger ledger, RowFeed feed, Receipt receipt, Instant now) {
        ledger.dateOlderLoads(feed.name(), older -> ofOlderLoad(feed, older));
        if (isDatedByRows(feed, receipt)) {
            return EffectiveTime.OF_EACH_ROW;
        }
        EffectiveTime byArrival = new EffectiveTime(receipt.arrivedAt(), EffectiveTime.Origin.ARRIVAL);
        try {
            return given(ledger, feed, receipt, now).orElse(byArrival);
        } catch (Refusal unclear) {
            // No name is refused for the sake of a time that would count only in a replay under another mode.
            if (appends(feed) && receipt.asOf() == null && feed.effective().kind() != Effective.TimeSource.FILENAME) {
                return byArrival;
            }
            throw unclear;
        }
    }

    private static Optional<EffectiveTime> given(Ledger ledger, RowFeed feed, Receipt receipt, Instant now) {
        Optional<EffectiveTime> given = Optional.ofNullable(receipt.asOf())
                .map(time -> new EffectiveTime(time, EffectiveTime.Origin.AS_OF))
                .or(() -> inName(feed, receipt.name())
                        .map(dated -> new EffectiveTime(
                                afterArrivalsOfItsDay(ledger, feed, receipt, dated), EffectiveTime.Origin.NAME)));
        if (given.isEmpty() && feed.effective().kind() == Effective.TimeSource.FILENAME) {
            throw new Refusal("the feed has effective: filename, but this name holds no date; put one in it, as in "
                    + feed.name() + "_2024-03-01.csv, or use --as-of");
        }
        given.map(EffectiveTime::time)
                .filter(now.plus(FURTHEST_AHEAD)::isBefore)
                .ifPresent(time -> {
                    throw new Refusal("it is dated " + time
                            + ", more than a day ahead; mend the date, or set effective: arrival");
                });
        return given;
    }

    /** A replayed file keeps its old time, unless it is to be dated {@code anew}, or the feed has changed between times of rows and of files. */
    static EffectiveTime again(Ledger ledger, RowFeed feed, LoadRecord load, boolean anew) {
        ledger.dateOlderLoads(feed.name(), older -> ofOlderLoad(feed, older));
        EffectiveTime old = timeOf(ledger, load);
        if (!anew && isDatedByRows(feed, load.receipt()) == (old.time() == null)) {
            return old;
        }
        EffectiveTime now = of(ledger, feed, load.receipt(), load.startedAt());
        ledger.redate(load.id(), now);
        return now;
    }

    /** The time that today's feed file would give a load's file, where that is another than it has and may matter. */
    public static Optional<Instant> otherTime(Ledger ledger, RowFeed feed, LoadRecord load) {
        if (appends(feed)) {
            return Optional.empty();
        }
        EffectiveTime own = timeOf(ledger, load);
        try {
            return Optional.ofNullable(
                            of(ledger, feed, load.receipt(), load.startedAt()).time())
                    .filter(time -> !time.equals(own.time()));
        } catch (Refusal undatable) {
            return Optional.empty();
        }
    }

    /** Read again, since the load may have been dated meanwhile. */
    private static EffectiveTime timeOf(Ledger ledger, LoadRecord load) {
        return requireNonNull(ledger.find(load.id()).orElseThrow().effective());
    }

    private static boolean isDatedByRows(RowFeed feed, Receipt receipt) {
        return feed instanceof DimensionFeed dimension
                && feed.effective().kind() == Effective.TimeSource.COLUMN
                && !dimension.snapshot().matches(receipt.name());
    }

    private static boolean appends(RowFeed feed) {
        return feed instanceof FactFeed facts && facts.mode() == FactFeed.LoadMode.APPEND;
    }

    private static Optional<FileDates.Dated> inName(RowFeed feed, String name) {
        Effective effective = feed.effective();
        if (effective.kind() == Effective.TimeSource.ARRIVAL) {
            return Optional.empty();
        }
        return feed instanceof FactFeed
                ? FileDates.lastIn(name, effective.pattern(), feed.zone())
                : FileDates.in(name, effective.pattern(), feed.zone());
    }

    /** Midnight would put a name with only a date before the undated files that came earlier on that day. */
    private static Instant afterArrivalsOfItsDay(Ledger ledger, RowFeed feed, Receipt receipt, FileDates.Dated dated) {
        Instant nextDay = dated.time().atZone(feed.zone()).plusDays(1).toInstant();
        return dated.hasClock() || feed instanceof FactFeed
                ? dated.time()
                : ledger.lastDatedByArrival(
                                feed.name(), dated.time(), Collections.min(List.of(nextDay, receipt.arrivedAt())))
                        .map(load -> load.receipt().arrivedAt().plus(1, ChronoUnit.MICROS))
                        .orElse(dated.time());
    }

    private static EffectiveTime ofOlderLoad(RowFeed feed, Receipt receipt) {
        EffectiveTime byArrival = new EffectiveTime(receipt.arrivedAt(), EffectiveTime.Origin.ARRIVAL);
        if (isDatedByRows(feed, receipt)) {
            return EffectiveTime.OF_EACH_ROW;
        }
        if (receipt.asOf() != null) {
            return new EffectiveTime(receipt.asOf(), EffectiveTime.Origin.AS_OF);
        }
        try {
            return inName(feed, receipt.name())
                    .filter(any -> feed instanceof FactFeed
                            || YEAR_FIRST.matcher(receipt.name()).find())
                    .filter(dated -> dated.time().isBefore(receipt.arrivedAt().plus(FURTHEST_AHEAD)))
                    .map(dated -> new EffectiveTime(dated.time(), EffectiveTime.Origin.NAME))
                    .orElse(byArrival);
        } catch (Refusal unclear) {
            return byArrival;
        }
    }
}
