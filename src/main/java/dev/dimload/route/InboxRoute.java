package dev.dimload.route;

import dev.dimload.feed.RowFeed;
import dev.dimload.service.Poll;
import dev.dimload.service.Schedule;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import org.apache.camel.builder.RouteBuilder;
import org.apache.camel.component.file.FileEndpoint;
import org.apache.camel.pollconsumer.quartz.QuartzScheduledPollConsumerScheduler;
import org.apache.camel.spi.ScheduledPollConsumerScheduler;

/** Polls one feed's folder on its Quartz schedule, claims each file that is ready, and sends it to be loaded. */
public final class InboxRoute extends RouteBuilder {
    private final Poll poll;
    private final RowFeed feed;
    private final boolean scheduled;

    /** One that is not {@code scheduled} polls only when it is told to. */
    public InboxRoute(Poll poll, RowFeed feed, boolean scheduled) {
        this.poll = poll;
        this.feed = feed;
        this.scheduled = scheduled;
    }

    @Override
    public void configure() {
        errorHandler(noErrorHandler());

        // spotless:off
        from(folder()).routeId(Schedule.routeId(feed.name()))
                .filter(exchange -> poll.mayGoOn())
                    .policy(Steps.around(poll::holdingFeed))
                    .loopDoWhile(Steps.unlessFailed(poll::claimNext))
                        .to(LoadEndpoint.uri(feed.name()));
        // spotless:on
    }

    // Camel neither locks nor moves: a claim must come before the read, and the ledger decides where the file goes.
    private FileEndpoint folder() {
        // An endpoint settles on its scheduler as it is made. A poll must have ended when it returns, even in a route.
        Map<String, Object> options =
                new HashMap<>(Map.of("noop", true, "idempotent", false, "readLock", "none", "synchronous", true));
        if (scheduled) {
            options.put("scheduler", quartz());
        }
        FileEndpoint folder = (FileEndpoint) getContext().getEndpoint("file:dimload-" + feed.name(), options);
        folder.setFile(poll.inbox().folder().toFile());
        folder.setPollStrategy(poll);
        folder.setFilter(file -> poll.turnOf(file.getFile().toPath()) >= 0);
        folder.setSorter(
                Comparator.comparingInt(file -> poll.turnOf(file.getFile().toPath())));
        // A poll with no new file still has to finish what a crash left behind.
        folder.setSendEmptyMessageWhenIdle(true);
        folder.setStartScheduler(scheduled);
        return folder;
    }

    private ScheduledPollConsumerScheduler quartz() {
        Schedule schedule = Schedule.of(feed);
        QuartzScheduledPollConsumerScheduler quartz = new QuartzScheduledPollConsumerScheduler();
        quartz.setCron(schedule.cron());
        quartz.setTimeZone(schedule.zone());
        return quartz;
    }
}
