package dev.dimload.service;

import static java.util.Objects.requireNonNull;

import dev.dimload.feed.Keep;
import dev.dimload.feed.RowFeed;
import dev.dimload.feed.file.Feeds;
import dev.dimload.load.BlockedFeeds;
import dev.dimload.problem.Problems;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import org.apache.camel.builder.RouteBuilder;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What a service does beside its schedules: follow the feed files, resume work that was cut short, and prune. */
final class UpkeepRoutes extends RouteBuilder {
    private static final Logger LOG = LoggerFactory.getLogger(UpkeepRoutes.class);

    private final AtomicReference<Feeds> feeds;
    private final BlockedFeeds blocked;
    private final FeedRoutes feedRoutes;
    private final Function<RowFeed, Optional<String>> prune;
    private final Map<String, Instant> lastPruned = new HashMap<>();
    private final Set<String> resuming = ConcurrentHashMap.newKeySet();
    private List<String> problems = List.of();

    UpkeepRoutes(
            AtomicReference<Feeds> feeds,
            FeedRoutes feedRoutes,
            BlockedFeeds blocked,
            Function<RowFeed, Optional<String>> prune) {
        this.prune = prune;
        this.feeds = feeds;
        this.blocked = blocked;
        this.feedRoutes = feedRoutes;
    }

    @Override
    public void configure() {
        errorHandler(noErrorHandler());
        ExecutorService threads = getContext().getExecutorServiceManager().newCachedThreadPool(this, "resume");

        from("timer:dimload-feed-files?period=1000")
                .routeId("dimload-feed-files")
                .process(exchange -> reload());

        from("timer:dimload-resume?period=5000")
                .routeId("dimload-resume")
                .process(exchange -> feedRoutes.interrupted().stream()
                        .filter(resuming::add)
                        .forEach(feed -> threads.execute(() -> resume(feed))));
        from("timer:dimload-prune?period=60000&delay=5000")
                .routeId("dimload-prune")
                .process(exchange -> pruneDueFeeds());
    }

    /** Each once a day. One that fails is tried again a day later, since loading does not depend on it. */
    private void pruneDueFeeds() {
        for (RowFeed feed : requireNonNull(feeds.get()).all(RowFeed.class)) {
            boolean due = lastPruned
                    .getOrDefault(feed.name(), Instant.MIN)
                    .isBefore(Instant.now().minus(Duration.ofDays(1)));
            if (due && !feed.settings().keep().equals(Keep.EVERYTHING)) {
                lastPruned.put(feed.name(), Instant.now());
                try {
                    prune.apply(feed).ifPresent(summary -> LOG.info("{}: {}", feed.name(), summary));
                } catch (RuntimeException failure) {
                    LOG.warn(
                            "{} was not pruned: {}",
                            feed.name(),
                            Problems.explain(failure).getMessage());
                }
            }
        }
    }

    /** A broken feed file is reported once, and its last good definition stays in force. */
    private void reload() {
        Feeds before = requireNonNull(feeds.get());
        Feeds.Reload reload = before.reread();
        feeds.set(reload.feeds());
        try {
            feedRoutes.align();
        } catch (Exception e) {
            blocked.report("routes", Problems.explain(e));
        }
        reload.problems().stream()
                .filter(problem -> !problems.contains(problem))
                .forEach(problem -> LOG.warn("{} (the last good definition stays in force)", problem));
        problems = reload.problems();
        reload.feeds().all().stream()
                .filter(feed -> !before.all().contains(feed))
                .forEach(feed -> LOG.info("{}: its feed file is in force", feed.name()));
        before.all().stream()
                .filter(feed -> reload.feeds().find(feed.name()).isEmpty())
                .forEach(feed -> LOG.info("{}: its feed file is gone, so it loads no more", feed.name()));
    }

    private void resume(String feed) {
        try {
            blocked.catching(feed, () -> feedRoutes.pollNow(feed));
        } finally {
            resuming.remove(feed);
        }
    }
}
