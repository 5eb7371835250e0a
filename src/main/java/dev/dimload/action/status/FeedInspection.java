package dev.dimload.action.status;

import dev.dimload.feed.DimensionFeed;
import dev.dimload.feed.RowFeed;
import dev.dimload.feed.Schedule;
import dev.dimload.inbox.InboxContents;
import dev.dimload.ledger.LoadPages;
import dev.dimload.ledger.LoadRecord;
import dev.dimload.ledger.Status;
import dev.dimload.load.Delivery;
import dev.dimload.problem.Problem;
import dev.dimload.problem.Problems;
import dev.dimload.value.MessageText;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.commons.lang3.ObjectUtils;
import org.jspecify.annotations.Nullable;

/** Works out what one feed needs. With no ledger, it goes by the feed's file and folders alone. */
final class FeedInspection {
    /** A sender writes its marker right after the data, so this much quiet means that it has stopped. */
    private static final Duration MARKER_PATIENCE = Duration.ofMinutes(15);

    /** Long enough for a restart, and for an hourly {@code run --once}. */
    private static final Duration POLL_PATIENCE = Duration.ofMinutes(70);

    private final Attention.Sources sources;
    private final RowFeed feed;
    private final Optional<LoadPages> ledger;
    private final List<Concern> concerns = new ArrayList<>();

    FeedInspection(Attention.Sources sources, RowFeed feed, Optional<LoadPages> ledger) {
        this.sources = sources;
        this.feed = feed;
        this.ledger = ledger;
    }

    FeedCondition run() {
        List<LoadRecord> recent = ledger.map(
                        loads -> loads.before(feed.name(), false, Long.MAX_VALUE, FeedCondition.RECENT_LOADS))
                .orElse(List.of());
        Optional<LoadRecord> lastRun = recent.stream()
                .filter(load -> feed.source().query() != null && load.name().equals(Delivery.QUERY))
                .findFirst();
        lastRun.flatMap(run -> OpenFailures.ofQuery(feed.name(), run)).ifPresent(concerns::add);
        checkOpenPoints();
        ledger.ifPresent(this::checkOverdue);
        InboxContents contents = checkFolders();
        String whyBlocked = sources.run().blocked().get(feed.name());
        if (contents != null && whyBlocked != null) {
            checkStillBlocked(whyBlocked, contents, lastRun);
        } else if (contents != null && !sources.run().running()) {
            contents.waiting().stream()
                    .findFirst()
                    .filter(first -> first.marker() == null)
                    .ifPresent(first -> first.since().ifPresent(since -> checkStalled(first.name(), since)));
            lastRun.ifPresent(run -> checkStalled(run.name(), run.startedAt()));
        }
        return new FeedCondition(feed, recent, contents, concerns);
    }

    private List<String> openPoints() {
        return feed instanceof DimensionFeed dimension ? dimension.todo() : List.of();
    }

    private void checkOpenPoints() {
        for (String point : openPoints()) {
            add(
                    Concern.Kind.TODO,
                    "an open point",
                    point,
                    "settle it, and remove it from 'todo' in the feed file. Until then the feed loads nothing");
        }
    }

    /** A file that was skipped as a repeat did come. A feed with no load is given its time from when its file was saved. */
    private void checkOverdue(LoadPages loads) {
        Duration allowed = feed.settings().overdueAfter();
        if (allowed == null) {
            return;
        }
        Optional<Instant> loaded =
                loads.latest(feed.name(), Status.LOADED, Status.SKIPPED).map(LoadRecord::startedAt);
        loaded.or(() -> sources.feeds().feeds().savedAt(feed.name()))
                .filter(since -> isPast(since.plus(allowed)))
                .ifPresent(since -> add(
                        Concern.Kind.OVERDUE,
                        loaded.isPresent() ? "no load since " + time(since) : "no load yet",
                        "the next was due by " + time(since.plus(allowed)) + ", as overdue_after says",
                        feed.source().query() == null
                                ? "ask the sender for the file, and see that dimload is running"
                                : "see that dimload is running, and check source.schedule"));
    }

    private @Nullable InboxContents checkFolders() {
        try {
            concerns.addAll(OpenFailures.ofFiles(feed.name(), sources.inboxes().of(feed.name()), ledger));
            InboxContents contents = feed.source().query() == null
                    ? sources.inboxes().waiting(feed.name()).contents(feed)
                    : new InboxContents(List.of(), List.of());
            contents.strays()
                    .forEach(stray -> add(
                            Concern.Kind.STRAY_FILE,
                            String.valueOf(stray.file().getFileName()),
                            stray.reason(),
                            stray.advice()));
            contents.waiting().stream().filter(file -> file.marker() != null).forEach(this::checkMarker);
            return contents;
        } catch (UncheckedIOException unreadable) {
            add(
                    Concern.Kind.BLOCKED,
                    "its folders",
                    Problems.explain(unreadable).getMessage(),
                    "check their owner and permissions");
            return null;
        } catch (Problem ofDatabase) {
            // The listing asks the ledger about names that start with a number.
            if (ledger.isPresent()) {
                throw ofDatabase;
            }
            return null;
        }
    }

    private void checkMarker(InboxContents.Waiting file) {
        Duration patience = ObjectUtils.min(MARKER_PATIENCE, feed.settings().overdueAfter());
        file.since()
                .filter(since -> isPast(since.plus(patience)))
                .ifPresent(since -> add(
                        Concern.Kind.NO_MARKER,
                        file.name(),
                        "it has waited for the marker " + file.marker() + " since " + time(since),
                        "have the sender finish it; or write the marker if it is whole, and remove it if not"));
    }

    /** What a process said before it ended holds while the files still wait, or until the query has run. */
    private void checkStillBlocked(String reason, InboxContents contents, Optional<LoadRecord> last) {
        RunState run = sources.run();
        boolean stillWaits = feed.source().query() == null
                ? !contents.waiting().isEmpty()
                : last.filter(load -> load.startedAt().isAfter(run.at())).isEmpty();
        if ((run.running() || stillWaits) && openPoints().isEmpty()) {
            String advice =
                    run.running() ? "mend that, and loading goes on by itself" : "mend that, and run dimload again";
            add(Concern.Kind.BLOCKED, "loading waits", reason, advice);
        }
    }

    private void checkStalled(String subject, Instant since) {
        Schedule.find(feed)
                .flatMap(schedule -> schedule.nextAfter(since))
                .filter(due -> isPast(due.plus(POLL_PATIENCE)))
                .ifPresent(due -> add(
                        Concern.Kind.STALLED,
                        subject,
                        "it was due to load at " + time(due) + ", and no service is running",
                        "start dimload run. If cron runs it, give the feed the same times in source.schedule"));
    }

    private boolean isPast(Instant time) {
        return time.isBefore(sources.now());
    }

    private static String time(Instant time) {
        return MessageText.time(time.truncatedTo(ChronoUnit.SECONDS), ZoneOffset.UTC) + " UTC";
    }

    private void add(Concern.Kind kind, String subject, String cause, String advice) {
        concerns.add(new Concern(kind, feed.name(), subject, cause, advice));
    }
}
