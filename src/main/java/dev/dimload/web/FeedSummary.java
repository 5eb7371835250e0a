package dev.dimload.web;

import static java.util.stream.Collectors.joining;

import dev.dimload.feed.DimensionFeed;
import dev.dimload.feed.RowFeed;
import dev.dimload.ledger.LoadPages;
import dev.dimload.ledger.LoadRecord;
import dev.dimload.ledger.Status;
import dev.dimload.problem.Problems;
import dev.dimload.service.Schedule;
import dev.dimload.value.MessageText;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One feed's latest loads, folders and state.
 *
 * @param recent its latest loads, newest first
 * @param blockedReason why its files have to wait
 */
public record FeedSummary(
        RowFeed feed,
        List<LoadRecord> recent,
        List<String> waiting,
        long failedFiles,
        boolean busy,
        @Nullable String blockedReason) {
    private static final int NAMED_FILES = 3;

    /** From worst to best. A feed has the first state that applies. */
    public enum State {
        BLOCKED("blocked", "failed"),
        FAILED("needs a look", "failed"),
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

    static FeedSummary read(ServiceView service, RowFeed feed) {
        List<LoadRecord> recent =
                service.read(session -> new LoadPages(session).before(feed.name(), false, Long.MAX_VALUE, Chart.BARS));
        Optional<String> blockedReason =
                service.blockingProblem(feed).map(problem -> PageText.sentence(problem.getMessage()));
        try {
            List<String> waiting = service.waitingFiles(feed);
            long failed = service.inbox(feed.name()).failedFiles();
            return new FeedSummary(feed, recent, waiting, failed, service.isBusy(feed), blockedReason.orElse(null));
        } catch (UncheckedIOException unreadable) {
            String reason = PageText.sentence(Problems.explain(unreadable).getMessage());
            return new FeedSummary(feed, recent, List.of(), 0, false, reason);
        }
    }

    public State state() {
        if (blockedReason != null) {
            return State.BLOCKED;
        }
        // An inbox file counts as failed while it lies in failed/. A query or dimload load leaves no file there, so
        // its failure counts until the next load.
        if (failedFiles > 0
                || (!recent.isEmpty()
                        && recent.get(0).status() == Status.FAILED
                        && recent.get(0).receipt().claim() == null)) {
            return State.FAILED;
        }
        if (busy) {
            return State.LOADING;
        }
        if (!waiting.isEmpty()) {
            return State.WAITING;
        }
        return recent.isEmpty() ? State.UNUSED : State.CURRENT;
    }

    public String kind() {
        return feed instanceof DimensionFeed ? "Dimension" : "Facts";
    }

    public Chart chart() {
        return Chart.of(recent);
    }

    public String waitingNames() {
        String first =
                waiting.stream().limit(NAMED_FILES).map(MessageText::line).collect(joining(", "));
        return waiting.size() > NAMED_FILES
                ? first + " and " + MessageText.number(waiting.size() - NAMED_FILES) + " more"
                : first;
    }

    public String nextPoll() {
        return Schedule.find(feed)
                .map(schedule -> schedule.isEverySecond()
                        ? "every second"
                        : schedule.nextAfter(Instant.now()).map(PageText::time).orElse("never again"))
                .orElse("only by hand");
    }
}
