package dev.dimload.service;

import dev.dimload.feed.Feed;
import dev.dimload.feed.RowFeed;
import dev.dimload.feed.Schedule;
import dev.dimload.feed.Source;
import dev.dimload.feed.file.Feeds;
import dev.dimload.inbox.Inboxes;
import dev.dimload.inbox.WaitingFiles;
import dev.dimload.load.BlockedFeeds;
import dev.dimload.load.Pause;
import dev.dimload.load.RunningLoads;
import dev.dimload.problem.Outage;
import dev.dimload.problem.WrongSetup;
import dev.dimload.route.InboxRoute;
import dev.dimload.route.LoadEndpoint;
import dev.dimload.route.QueryRoute;
import dev.dimload.route.step.AfterCommit;
import dev.dimload.route.step.ClaimThenArchive;
import dev.dimload.route.step.InboxEndpoint;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.camel.CamelContext;
import org.apache.camel.Route;
import org.apache.camel.builder.RouteBuilder;
import org.apache.camel.pollconsumer.quartz.QuartzScheduledPollConsumerScheduler;
import org.apache.camel.spi.ScheduledPollConsumerScheduler;
import org.apache.camel.support.ScheduledPollConsumer;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The routes that each feed has of its own, kept in step with the feed files. */
final class FeedRoutes {
    private static final Logger LOG = LoggerFactory.getLogger(FeedRoutes.class);

    /** A feed waits this long at most for its prerequisites' files that are still settling. */
    private static final Duration SETTLING_PATIENCE = Duration.ofSeconds(5);

    private static final Duration ONCE_PATIENCE = Duration.ofMinutes(1);

    private final Supplier<Feeds> feeds;
    private final Inboxes inboxes;
    private final RunningLoads running;
    private final BlockedFeeds blocked;
    private final AfterCommit afterCommit;
    private final CamelContext camel;
    private final Engine.Mode mode;
    private final Set<String> endpoints = new HashSet<>();
    private final Map<String, Schedule> schedules = new ConcurrentHashMap<>();
    private final Map<String, GrownFileRecovery> folders = new ConcurrentHashMap<>();

    FeedRoutes(
            Supplier<Feeds> feeds, Inboxes inboxes, RunningLoads running, AfterCommit afterCommit, Engine.Mode mode) {
        this.feeds = feeds;
        this.inboxes = inboxes;
        this.running = running;
        this.blocked = afterCommit.blocked();
        this.afterCommit = afterCommit;
        this.camel = afterCommit.camel();
        this.mode = mode;
    }

    void addLoadEndpoints() throws Exception {
        for (Feed feed : feeds.get().all()) {
            if (feed instanceof RowFeed && endpoints.add(feed.name())) {
                camel.addRoutes(LoadEndpoint.of(feed.name()));
            }
        }
    }

    /** A feed that is loading keeps its old schedule until the next call. */
    synchronized void align() throws Exception {
        addLoadEndpoints();
        for (String name : List.copyOf(schedules.keySet())) {
            if (!isInForce(name, schedules.get(name)) && !running.isBusy(name)) {
                camel.getRouteController().stopRoute(routeId(name));
                camel.removeRoute(routeId(name));
                schedules.remove(name);
                folders.remove(name);
                blocked.clear(name);
            }
        }
        for (Feed feed : feeds.get().all()) {
            if (mode != Engine.Mode.COMMAND && !schedules.containsKey(feed.name())) {
                // One feed whose folders cannot be made must not stop the others.
                blocked.catching(
                        feed.name(), () -> Schedule.find(feed).ifPresent(schedule -> add(feed.name(), schedule)));
            }
        }
    }

    /** Waits for the feed's files to settle, and polls it on this thread. */
    private void pollSettled(RowFeed feed) {
        GrownFileRecovery recovery = folders.get(feed.name());
        if (recovery != null) {
            blocked.catching(feed.name(), () -> {
                recovery.check();
                if (!awaitSettled(feed.name(), ONCE_PATIENCE.plus(feed.source().settle()))) {
                    LOG.warn("{}: a file is still being written, and waits with those behind it", feed.name());
                }
                pollNow(feed.name());
            });
        }
    }

    /** The feeds with work that was cut short, and whose schedule may not come round for a long while. */
    List<String> interrupted() {
        return schedules.entrySet().stream()
                .filter(feed -> !feed.getValue().isEverySecond())
                .map(Map.Entry::getKey)
                .filter(feed -> blocked.of(feed)
                                .filter(problem -> !(problem instanceof Outage outage && outage.isRefusedLogin()))
                                .isPresent()
                        || !inboxes.waiting(feed).claims().isEmpty())
                .filter(feed -> !running.isBusy(feed))
                .toList();
    }

    /** Does on this thread what the feed's schedule does. */
    void pollNow(String feed) {
        Route route = camel.getRoute(routeId(feed));
        if (route != null && route.getConsumer() instanceof ScheduledPollConsumer poll) {
            poll.run();
        }
    }

    private void add(String name, Schedule schedule) {
        if (!schedule.query()) {
            inboxes.of(name).create();
            start(name, new InboxRoute(routeId(name), inbox(name, schedule)));
        } else if (mode == Engine.Mode.SERVICE) {
            start(name, query(name, schedule));
        }
        schedules.put(name, schedule);
    }

    private QueryRoute query(String name, Schedule schedule) {
        return new QueryRoute(routeId(name), () -> feed(name), quartz(schedule), run -> {
            // Otherwise a query that runs for longer than its interval would never be idle, and keep its old schedule.
            if (isInForce(name, schedule)) {
                blocked.catching(name, () -> {
                    awaitPrerequisites(name);
                    run.run();
                });
            }
        });
    }

    private InboxEndpoint inbox(String name, Schedule schedule) {
        ScheduledPollConsumerScheduler quartz = mode == Engine.Mode.SERVICE ? quartz(schedule) : null;
        GrownFileRecovery recovery = new GrownFileRecovery(name, feeds, inboxes, running, afterCommit);
        folders.put(name, recovery);
        ClaimThenArchive strategy = new ClaimThenArchive(
                name, () -> feed(name), inboxes, running, afterCommit, () -> prerequisitesFirst(name));
        return new InboxEndpoint(camel, inboxes.of(name), strategy, quartz, poll -> {
            if (!running.isStopping() && feeds.get().find(name).isPresent()) {
                blocked.catching(name, () -> {
                    recovery.check();
                    poll.run();
                });
            }
        });
    }

    private boolean isInForce(String name, @Nullable Schedule schedule) {
        return feeds.get().find(name).flatMap(Schedule::find).equals(Optional.ofNullable(schedule));
    }

    private static ScheduledPollConsumerScheduler quartz(Schedule schedule) {
        QuartzScheduledPollConsumerScheduler quartz = new QuartzScheduledPollConsumerScheduler();
        quartz.setCron(schedule.cron());
        quartz.setTimeZone(schedule.zone());
        return quartz;
    }

    private void start(String feed, RouteBuilder route) {
        try {
            camel.addRoutes(route);
        } catch (Exception e) {
            throw new WrongSetup("cannot start polling " + feed + ": " + ExceptionUtils.getRootCauseMessage(e), e);
        }
    }

    /** Loads the files that are ready for the feeds that this one builds on. False if one of those is blocked. */
    private boolean prerequisitesFirst(String name) {
        for (String before : Prerequisites.of(running.database(), feeds.get()).of(name)) {
            if (folders.containsKey(before)) {
                blocked.catching(before, () -> awaitSettled(before, SETTLING_PATIENCE));
                pollNow(before);
                if (blocked.of(before).isPresent()) {
                    return false;
                }
            }
        }
        return true;
    }

    /** A query's run has no file that could wait, so it counts as blocked, and is tried again. */
    private void awaitPrerequisites(String name) {
        if (!prerequisitesFirst(name)) {
            throw new Outage("its query waits for the files of a feed that it builds on");
        }
    }

    /** Loads what is waiting on this thread, each feed after its prerequisites. */
    void pollAll(Consumer<RowFeed> runQuery) {
        Set<String> order = new LinkedHashSet<>();
        Prerequisites prerequisites = Prerequisites.of(running.database(), feeds.get());
        for (Feed feed : feeds.get().all()) {
            order.addAll(prerequisites.of(feed.name()));
            order.add(feed.name());
        }
        for (String name : order) {
            if (feeds.get().named(name) instanceof RowFeed feed) {
                if (Schedule.find(feed).filter(Schedule::query).isPresent()) {
                    blocked.catching(name, () -> {
                        awaitPrerequisites(name);
                        runQuery.accept(feed);
                    });
                } else {
                    pollSettled(feed);
                }
            }
        }
    }

    /** Waits until the files that lie there now have settled, as far as they can in this time. False if one has not. */
    private boolean awaitSettled(String name, Duration patience) {
        Instant deadline = Instant.now().plus(patience);
        WaitingFiles waiting = inboxes.waiting(name);
        Source source = feed(name).source();
        List<Path> files = waiting.files(feed(name));
        while (!running.isStopping()) {
            Optional<Duration> soonest = Stream.concat(
                            files.stream().flatMap(file -> waiting.readyIn(file, source).stream()),
                            waiting.claims().stream()
                                    .filter(claim -> !running.isBusy(name))
                                    .map(claim -> waiting.readyIn(claim, source)))
                    .filter(left -> !left.isZero())
                    .min(Comparator.naturalOrder());
            if (soonest.isEmpty() || Instant.now().plus(soonest.get()).isAfter(deadline)) {
                return soonest.isEmpty();
            }
            Pause.of(Collections.min(List.of(soonest.get().plusMillis(1), Duration.ofMillis(200))));
        }
        return false;
    }

    private RowFeed feed(String name) {
        return feeds.get().rowFeed(name);
    }

    private static String routeId(String feed) {
        return "dimload-poll-" + feed;
    }
}
