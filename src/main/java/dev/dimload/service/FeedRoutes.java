package dev.dimload.service;

import dev.dimload.feed.FactFeed;
import dev.dimload.feed.Feed;
import dev.dimload.feed.RowFeed;
import dev.dimload.problem.Outage;
import dev.dimload.problem.WrongSetup;
import dev.dimload.route.InboxRoute;
import dev.dimload.route.LoadEndpoint;
import dev.dimload.route.QueryRoute;
import dev.dimload.route.Steps;
import java.time.Duration;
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
import org.apache.commons.lang3.exception.ExceptionUtils;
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
    private final Map<String, Schedule> schedules = new ConcurrentHashMap<>();
    private final Map<String, Poll> polls = new ConcurrentHashMap<>();

    FeedRoutes(Loader loader, CamelContext camel, Engine.Mode mode) {
        this.loader = loader;
        this.camel = camel;
        this.mode = mode;
    }

    void addEntrances() throws Exception {
        for (Feed feed : loader.feeds().all()) {
            if (feed instanceof RowFeed && entrances.add(feed.name())) {
                camel.addRoutes(LoadEndpoint.route(feed.name()));
            }
        }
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
            if (feed instanceof RowFeed rows && mode != Engine.Mode.COMMAND && !schedules.containsKey(feed.name())) {
                // One feed whose folders cannot be made must not stop the others.
                loader.troubles()
                        .catching(feed.name(), () -> Schedule.find(feed).ifPresent(found -> add(rows, found)));
            }
        }
    }

    /** Waits for the feed's files to settle, and polls it on this thread. */
    void pollSettled(RowFeed feed) {
        Poll poll = polls.get(feed.name());
        if (poll != null) {
            loader.troubles().catching(feed.name(), () -> {
                poll.checkGrowth();
                if (!poll.awaitSettled(ONCE_PATIENCE.plus(feed.intake().source().settle()))) {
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
                .filter(feed -> loader.troubles()
                                .of(feed)
                                .filter(trouble -> !(trouble instanceof Outage outage && outage.isRefusedLogin()))
                                .isPresent()
                        || Optional.ofNullable(polls.get(feed))
                                .filter(Poll::hasClaims)
                                .isPresent())
                .filter(feed -> !loader.isBusy(feed))
                .toList();
    }

    /** Does on this thread what the feed's schedule does. */
    void pollNow(String feed) {
        Route route = camel.getRoute(Schedule.routeId(feed));
        if (route != null && route.getConsumer() instanceof ScheduledPollConsumer folder) {
            folder.run();
        } else if (route != null) {
            Steps.run(route.getConsumer().getProcessor(), route.getEndpoint().createExchange());
        }
    }

    private void add(RowFeed feed, Schedule schedule) {
        String name = feed.name();
        if (!schedule.query()) {
            loader.inbox(name).create();
            Poll poll = new Poll(
                    loader,
                    name,
                    new GrownFileRecovery(loader, name, new AfterCommit(loader, camel)),
                    () -> dimensionsFirst(name));
            polls.put(name, poll);
            start(name, new InboxRoute(poll, feed, mode == Engine.Mode.SERVICE));
        } else if (mode == Engine.Mode.SERVICE) {
            start(name, new QueryRoute(loader, name, schedule));
        }
        schedules.put(name, schedule);
    }

    private void start(String feed, RouteBuilder route) {
        try {
            camel.addRoutes(route);
        } catch (Exception e) {
            throw new WrongSetup("cannot start polling " + feed + ": " + ExceptionUtils.getRootCauseMessage(e), e);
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
}
