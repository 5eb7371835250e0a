package dev.dimload.service;

import dev.dimload.feed.Feed;
import dev.dimload.feed.RowFeed;
import dev.dimload.feed.Source;
import java.text.ParseException;
import java.time.Instant;
import java.util.Objects;
import java.util.Optional;
import java.util.TimeZone;

/** When a feed is polled, and whether that reads its folder or runs its query. */
public record Schedule(String cron, TimeZone zone, boolean query) {
    private static final String EVERY_SECOND = "* * * * * ?";

    public static Schedule of(RowFeed feed) {
        Source source = feed.intake().source();
        return new Schedule(
                Objects.requireNonNullElse(source.schedule(), EVERY_SECOND),
                TimeZone.getTimeZone(feed.intake().zone().normalized()),
                source.query() != null);
    }

    /** Nothing for a query with no schedule, which only {@code dimload load} runs. */
    public static Optional<Schedule> find(Feed feed) {
        return feed instanceof RowFeed rows
                        && (rows.intake().source().query() == null
                                || rows.intake().source().schedule() != null)
                ? Optional.of(of(rows))
                : Optional.empty();
    }

    public boolean isEverySecond() {
        return cron.equals(EVERY_SECOND);
    }

    public Optional<Instant> nextAfter(Instant time) {
        try {
            return new FireTimes(cron, zone.toZoneId()).after(time);
        } catch (ParseException e) {
            throw new IllegalStateException("the feed file's reader let a wrong schedule through", e);
        }
    }
}
