package dev.dimload.web;

import dev.dimload.action.status.Attention;
import dev.dimload.action.status.Concern;
import dev.dimload.action.status.FeedCondition;
import dev.dimload.feed.CalendarFeed;
import dev.dimload.problem.Outage;
import dev.dimload.value.MessageText;
import java.util.Comparator;
import java.util.List;

/**
 * What needs attention, and the state of every feed.
 *
 * @param whole whether it lists every entry, however many there are
 */
public record FrontPage(Attention attention, List<FeedSummary> feeds, List<CalendarFeed> calendars, boolean whole) {
    private static final int LISTED = 20;

    /** Without the ledger it shows the list alone, since every feed would seem never to have loaded. */
    static FrontPage read(ServiceView service, boolean whole) {
        Attention attention = service.attention();
        if (attention.databaseProblem() != null) {
            return new FrontPage(attention, List.of(), List.of(), whole);
        }
        return new FrontPage(
                attention, FeedSummary.of(service, attention), service.feeds().all(CalendarFeed.class), whole);
    }

    int status() {
        return attention.databaseProblem() == null
                ? 200
                : ErrorPage.of(attention.databaseProblem()).status();
    }

    public List<Concern> listed() {
        return whole
                ? attention.concerns()
                : attention.concerns().stream().limit(LISTED).toList();
    }

    public int unlisted() {
        return attention.concerns().size() - listed().size();
    }

    /** The worst state of any feed. A feed with no loads is ignored, unless no feed has any. */
    public FeedSummary.State state() {
        if (!attention.concerns().isEmpty()) {
            return FeedSummary.State.TROUBLED;
        }
        return feeds.stream()
                .map(FeedSummary::state)
                .filter(state -> state != FeedSummary.State.UNUSED)
                .min(Comparator.naturalOrder())
                .orElse(FeedSummary.State.UNUSED);
    }

    public String headline() {
        return switch (state()) {
            case BLOCKED, TROUBLED ->
                attention.databaseProblem() instanceof Outage outage
                        ? ErrorPage.of(outage).title()
                        : Concern.headline(attention.concerns());
            case LOADING -> "Loading now";
            case WAITING -> "Files are waiting";
            case UNUSED -> feeds.isEmpty() ? "No feeds yet" : "Nothing has been loaded yet";
            case CURRENT -> "Everything has loaded";
        };
    }

    public String lead() {
        List<FeedCondition> all = attention.feeds();
        if (all.isEmpty() && calendars.isEmpty()) {
            return "Write a feed file with dimload init, and it shows here.";
        }
        long waiting = all.stream().mapToLong(feed -> feed.waiting().size()).sum();
        long failed = all.stream().mapToLong(FeedCondition::failedFiles).sum();
        return "%s · %s waiting · %s failed"
                .formatted(
                        MessageText.count(all.size() + calendars.size(), "feed"),
                        MessageText.count(waiting, "file"),
                        MessageText.number(failed));
    }
}
