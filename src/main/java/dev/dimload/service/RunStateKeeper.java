package dev.dimload.service;

import static java.util.stream.Collectors.toSet;

import dev.dimload.action.status.RunState;
import dev.dimload.feed.Feed;
import dev.dimload.feed.file.Feeds;
import dev.dimload.inbox.Inboxes;
import dev.dimload.load.BlockedFeeds;
import dev.dimload.problem.Problems;
import java.io.IOException;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps the home's {@link RunState} in step with this process, until it ends. */
final class RunStateKeeper {
    private static final Logger LOG = LoggerFactory.getLogger(RunStateKeeper.class);

    private final Supplier<Feeds> feeds;
    private final BlockedFeeds blocked;
    private final Inboxes inboxes;
    private boolean ended;
    private boolean warned;

    RunStateKeeper(Supplier<Feeds> feeds, BlockedFeeds blocked, Inboxes inboxes) {
        this.feeds = feeds;
        this.blocked = blocked;
        this.inboxes = inboxes;
    }

    RunState state(boolean running) {
        Set<String> inForce = feeds.get().all().stream().map(Feed::name).collect(toSet());
        Map<String, String> ofFeeds = new HashMap<>();
        Map<String, String> ofRoutes = new HashMap<>();
        blocked.reasons().forEach((name, reason) -> (name.contains(" ") ? ofRoutes : ofFeeds).put(name, reason));
        return new RunState(Instant.now(), running, inForce, ofFeeds, ofRoutes);
    }

    synchronized void renew() {
        if (!ended) {
            write(state(true));
        }
    }

    /** Before the stop itself gives feeds a reason to wait. */
    synchronized void end() {
        if (!ended) {
            ended = true;
            write(state(false));
        }
    }

    private void write(RunState state) {
        try {
            state.write(inboxes);
        } catch (IOException failure) {
            if (!warned) {
                LOG.warn(
                        "dimload status will not know why feeds wait: {}",
                        Problems.explain(failure).getMessage());
            }
            warned = true;
        }
    }
}
