package dev.dimload.web;

import dev.dimload.feed.CalendarFeed;
import dev.dimload.ledger.LoadPages;
import java.util.Comparator;
import java.util.List;

/** Did everything load? */
public record FrontPage(
        List<FeedSummary> feeds, List<CalendarFeed> calendars, List<Failure> failures, List<String> routeTroubles) {
    private static final int FAILURES = 5;

    static FrontPage read(Site site) {
        List<Failure> failures = site.read(session -> {
            LoadPages ledger = new LoadPages(session);
            return ledger.latestFailed(FAILURES).stream()
                    .map(load -> Failure.read(ledger, load))
                    .toList();
        });
        return new FrontPage(
                site.rowFeeds().stream()
                        .map(feed -> FeedSummary.read(site, feed))
                        .toList(),
                site.feeds().all().stream()
                        .filter(CalendarFeed.class::isInstance)
                        .map(CalendarFeed.class::cast)
                        .toList(),
                failures,
                site.otherTroubles().stream().map(Words::sentence).toList());
    }

    /** That of the feed that stands worst. Feeds with no loads count only where all are so. */
    public FeedSummary.State state() {
        if (!routeTroubles.isEmpty()) {
            return FeedSummary.State.BLOCKED;
        }
        return feeds.stream()
                .map(FeedSummary::state)
                .filter(state -> state != FeedSummary.State.UNUSED)
                .min(Comparator.naturalOrder())
                .orElse(FeedSummary.State.UNUSED);
    }

    public String headline() {
        long ailing = feeds.stream()
                .filter(feed -> feed.state() == FeedSummary.State.BLOCKED || feed.state() == FeedSummary.State.FAILED)
                .count();
        return switch (state()) {
            case BLOCKED, FAILED ->
                ailing == 0
                        ? "A route needs a look"
                        : Words.count(ailing, "feed") + (ailing == 1 ? " needs" : " need") + " a look";
            case LOADING -> "Loading now";
            case WAITING -> "Files are waiting";
            case UNUSED -> feeds.isEmpty() ? "No feeds yet" : "Nothing has been loaded yet";
            case CURRENT -> "Everything has loaded";
        };
    }

    public long waitingFiles() {
        return feeds.stream().mapToLong(feed -> feed.waiting().size()).sum();
    }

    public long failedFiles() {
        return feeds.stream().mapToLong(FeedSummary::failedFiles).sum();
    }
}
