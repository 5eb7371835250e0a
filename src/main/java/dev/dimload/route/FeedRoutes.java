package dev.dimload.route;

import dev.dimload.feed.FactFeed;
import dev.dimload.feed.Feed;
import dev.dimload.feed.RowFeed;
import dev.dimload.feed.file.Feeds;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.camel.CamelContext;
import org.apache.camel.Route;
import org.apache.camel.builder.RouteBuilder;
import org.apache.camel.support.ScheduledPollConsumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The routes that each feed has of its own, kept in step with the feed files. */
final class FeedRoutes {
    private static final Logger LOG = LoggerFactory.getLogger(FeedRoutes.class);
    /** A fact waits this long at most for dimension files that are still settling. */
    private static final Duration FACTS_PATIENCE = Duration.ofSeconds(5);

    private static final Duration ONCE_PATIENCE = Duration.ofMinutes(1);

    private final Loader loader;
    private final CamelContext camel;
    private final Engine.Mode mode;
    private final Set<String> entrances = new HashSet<>();
    private final Map<String, Schedule> schedules = new HashMap<>();
    private final Map<String, Poll> polls = new ConcurrentHashMap<>();
    private List<String> problems = List.of();

    FeedRoutes(Loader loader, CamelContext camel, Engine.Mode mode) {
        this.loader = loader;
        this.camel = camel;
        this.mode = mode;
    }

    RouteBuilder reloadRoute() {
        return new RouteBuilder() {
            @Override
            public void configure() {
                errorHandler(noErrorHandler());
                from("timer:dimload-feed-files?period=1000")
                        .routeId("dimload-feed-files")
                        .process(exchange -> reload());
            }
        };
    }

    void addEntrances() throws Exception {
        for (Feed feed : loader.feeds().all()) {
            if (feed instanceof RowFeed && entrances.add(feed.name())) {
                camel.addRoutes(Entrance.route(feed.name()));
            }
        }
    }

    /** A broken feed file is reported once, and its last good definition stays in force. */
    private void reload() throws Exception {
        Feeds before = loader.feeds();
        Feeds.Reload reload = before.reread();
        reload.problems().stream()
                .filter(problem -> !problems.contains(problem))
                .forEach(problem -> LOG.warn("{} (the last good definition stays in force)", problem));
        problems = reload.problems();
        reload.feeds().all().stream()
                .filter(feed -> !before.all().contains(feed))
                .forEach(feed -> LOG.info("{}: its feed file is in force", feed.name()));
        loader.reload(reload.feeds());
        align();
    }

    /** A feed that is loading keeps its old schedule until the next call. */
    synchronized void align() throws Exception {
        addEntrances();
        for (String name : List.copyOf(schedules.keySet())) {
            if (!loader.feeds().find(name).flatMap(Schedule::find).equals(Optional.ofNullable(schedules.get(name)))
                    && !loader.isBusy(name)) {
                camel.getRouteController().stopRoute(Schedule.routeId(name));
                camel.removeRoute(Schedule.routeId(name));
                schedules.remove(name);
                polls.remove(name);
                loader.troubles().clear(name);
            }
        }
        for (Feed feed : loader.feeds().all()) {
            if (feed instanceof RowFeed rows) {
                add(rows);
            }
        }
    }

    /** Waits for the feed's files to settle, and polls it on this thread. */
    void pollSettled(RowFeed feed) {
        Poll poll = polls.get(feed.name());
        if (poll != null) {
            loader.troubles().catching(feed.name(), () -> {
                poll.checkGrowth();
                poll.awaitSettled(ONCE_PATIENCE.plus(feed.intake().source().settle()));
                pollNow(feed.name());
            });
        }
    }

    private void add(RowFeed feed) throws Exception {
        String name = feed.name();
        Optional<Schedule> schedule = Schedule.find(feed);
        if (mode == Engine.Mode.COMMAND || schedule.isEmpty() || schedules.putIfAbsent(name, schedule.get()) != null) {
            return;
        }
        if (!schedule.get().query()) {
            loader.inbox(name).create();
            Poll poll = new Poll(
                    loader, name, new Growth(loader, name, new Aftermath(loader, camel)), () -> dimensionsFirst(name));
            polls.put(name, poll);
            camel.addRoutes(new InboxRoute(poll, feed, mode == Engine.Mode.SERVICE));
        } else if (mode == Engine.Mode.SERVICE) {
            camel.addRoutes(new QueryRoute(loader, name, schedule.get()));
        }
    }

    private boolean dimensionsFirst(String name) {
        if (!(loader.feeds().find(name).orElse(null) instanceof FactFeed facts)) {
            return true;
        }
        for (String dimension : facts.dimensions()) {
            Poll poll = polls.get(dimension);
            if (poll != null) {
                loader.troubles().catching(dimension, () -> poll.awaitSettled(FACTS_PATIENCE));
                pollNow(dimension);
                if (loader.troubles().of(dimension).isPresent()) {
                    return false;
                }
            }
        }
        return true;
    }

    private void pollNow(String feed) {
        Route route = camel.getRoute(Schedule.routeId(feed));
        if (route != null) {
            ((ScheduledPollConsumer) route.getConsumer()).run();
        }
    }
}
