package dev.dimload.web;

import static java.util.stream.Collectors.joining;

import dev.dimload.action.status.Attention;
import dev.dimload.action.status.Concern;
import dev.dimload.action.status.FeedCondition;
import dev.dimload.feed.DimensionFeed;
import dev.dimload.feed.RowFeed;
import dev.dimload.feed.Schedule;
import dev.dimload.inbox.InboxContents;
import dev.dimload.ledger.LoadRecord;
import dev.dimload.ledger.Status;
import dev.dimload.load.UnreadHeaders;
import dev.dimload.value.MessageText;
import java.time.Duration;
import java.time.Instant;
import java.util.List;

/**
 * One feed as the pages sum it up.
 *
 * @param concerns its entries of the list, those about its feed file too
 */
public record FeedSummary(FeedCondition condition, List<Concern> concerns, boolean busy) {
    private static final int NAMED_FILES = 3;
    private static final Duration NEWS_FOR = Duration.ofDays(7);

    /** From worst to best. A feed has the first state that applies. */
    public enum State {
        BLOCKED("blocked", "failed"),
        TROUBLED("needs attention", "failed"),
        LOADING("loading", "waiting"),
        WAITING("waiting", "waiting"),
        UNUSED("no loads yet", "skipped"),
        CURRENT("up to date", "loaded");

        public final String label;
        public final String style;

        State(String label, String style) {
            this.label = label;
            this.style = style;
        }
    }

    /** A load that was the first to have a column, and its note on that. */
    public record News(LoadRecord load, String note) {}

    static List<FeedSummary> of(ServiceView service, Attention attention) {
        return attention.feeds().stream()
                .map(condition -> {
                    String name = condition.feed().name();
                    return new FeedSummary(condition, attention.concernsOf(name), service.isBusy(name));
                })
                .toList();
    }

    public List<LoadRecord> recent() {
        return condition.recent();
    }

    public RowFeed feed() {
        return condition.feed();
    }

    public State state() {
        if (!concerns.isEmpty()) {
            return condition.isBlocked() ? State.BLOCKED : State.TROUBLED;
        }
        if (busy) {
            return State.LOADING;
        }
        if (!condition.waiting().isEmpty()) {
            return State.WAITING;
        }
        return recent().isEmpty() ? State.UNUSED : State.CURRENT;
    }

    public String kind() {
        return feed() instanceof DimensionFeed ? "Dimension" : "Facts";
    }

    public Chart chart() {
        return Chart.of(recent());
    }

    public List<News> news() {
        return recent().stream()
                .filter(load -> load.status() == Status.LOADED
                        && load.startedAt().plus(NEWS_FOR).isAfter(Instant.now()))
                .flatMap(load ->
                        UnreadHeaders.noteOf(load).map(note -> new News(load, MessageText.sentence(note))).stream())
                .toList();
    }

    public String waitingNames() {
        List<InboxContents.Waiting> waiting = condition.waiting();
        String first = waiting.stream()
                .limit(NAMED_FILES)
                .map(file -> MessageText.line(
                        file.name() + (file.marker() == null ? "" : " (waits for " + file.marker() + ")")))
                .collect(joining(", "));
        return waiting.size() > NAMED_FILES
                ? first + " and " + MessageText.number(waiting.size() - NAMED_FILES) + " more"
                : first;
    }

    public String nextPoll() {
        return Schedule.find(feed())
                .map(schedule -> schedule.isEverySecond()
                        ? "every second"
                        : schedule.nextAfter(Instant.now()).map(PageText::time).orElse("never again"))
                .orElse("only by hand");
    }
}
