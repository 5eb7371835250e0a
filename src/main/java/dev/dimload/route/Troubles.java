package dev.dimload.route;

import dev.dimload.problem.Outage;
import dev.dimload.problem.Problem;
import dev.dimload.warehouse.server.Secrets;
import dev.dimload.warehouse.server.SqlProblems;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Why feeds are waiting. Each trouble is logged when it begins and when it ends, not at every poll. */
public final class Troubles {
    private static final Logger LOG = LoggerFactory.getLogger(Troubles.class);

    private final Map<String, Problem> byFeed = new HashMap<>();
    private boolean muted;

    public synchronized Optional<Problem> of(String feed) {
        return Optional.ofNullable(byFeed.get(feed));
    }

    public synchronized List<Problem> all() {
        return List.copyOf(byFeed.values());
    }

    /** Runs work that no caller is waiting for. False where it failed, which is then the feed's trouble. */
    boolean catching(String feed, Runnable work) {
        try {
            work.run();
            return true;
        } catch (RuntimeException failure) {
            LOG.debug("{} waits", feed, failure);
            report(feed, SqlProblems.explain(failure));
            return false;
        }
    }

    synchronized void report(String feed, Problem problem) {
        boolean known = (problem instanceof Outage && byFeed.get(feed) instanceof Outage)
                || byFeed.values().stream().anyMatch(other -> other.getMessage().equals(problem.getMessage()));
        byFeed.put(feed, problem);
        if (!known && !muted) {
            LOG.warn("{} waits: {}", feed, Secrets.hide(problem.getMessage()));
        }
    }

    synchronized void clear(String feed) {
        if (byFeed.remove(feed) != null && byFeed.isEmpty() && !muted) {
            LOG.info("loading goes on");
        }
    }

    synchronized void mute() {
        muted = true;
    }
}
