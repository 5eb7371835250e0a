package dev.dimload.web;

import dev.dimload.feed.CalendarFeed;
import dev.dimload.ledger.LoadPages;
import dev.dimload.value.MessageText;
import dev.dimload.web.LoadPage.LoadWithRetry;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** The state of every feed, and the latest failed files. */
public record FrontPage(
        List<FeedSummary> feeds,
        List<CalendarFeed> calendars,
        List<LoadWithRetry> failures,
        List<String> routeProblems) {
    private static final int FAILURES = 5;

    static FrontPage read(ServiceView service) {
        List<LoadWithRetry> failures = service.read(session -> {
            LoadPages ledger = new LoadPages(session);
            return ledger.latestFailed(FAILURES).stream()
                    .map(load -> LoadWithRetry.read(ledger, load))
                    .toList();
        });
        Stream<FeedSummary> feeds = service.rowFeeds().stream().map(feed -> FeedSummary.read(service, feed));
        Stream<String> problems = service.userRouteProblems().stream().map(PageText::sentence);
        return new FrontPage(feeds.toList(), service.feeds().all(CalendarFeed.class), failures, problems.toList());
    }

    /** The worst state of any feed. A feed with no loads is ignored, unless no feed has any. */
    public FeedSummary.State state() {
        if (!routeProblems.isEmpty()) {
            return FeedSummary.State.BLOCKED;
        }
        return feeds.stream()
                .map(FeedSummary::state)
                .filter(state -> state != FeedSummary.State.UNUSED)
                .min(Comparator.naturalOrder())
                .orElse(FeedSummary.State.UNUSED);
    }

    public String headline() {
        long needingALook = feeds.stream()
                .filter(feed -> feed.state() == FeedSummary.State.BLOCKED || feed.state() == FeedSummary.State.FAILED)
                .count();
        return switch (state()) {
            case BLOCKED, FAILED ->
                needingALook == 0
                        ? "A route needs a look"
                        : MessageText.count(needingALook, "feed") + (needingALook == 1 ? " needs" : " need")
                                + " a look";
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
