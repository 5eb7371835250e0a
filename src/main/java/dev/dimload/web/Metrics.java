package dev.dimload.web;

import dev.dimload.action.status.Attention;
import dev.dimload.action.status.Concern;
import dev.dimload.action.status.FeedCondition;
import dev.dimload.history.Outcome;
import dev.dimload.ledger.FeedTotals;
import dev.dimload.ledger.LoadPages;
import dev.dimload.ledger.LoadRecord;
import dev.dimload.ledger.Status;
import dev.dimload.problem.Problem;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Tags;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Reads the meters from the ledger and the folders at each scrape. So they outlast a restart, follow the feed files,
 * and include what other processes load.
 */
final class Metrics {
    static final String CONTENT_TYPE = "text/plain; version=0.0.4; charset=utf-8";

    private final ServiceView service;

    /** Kept between scrapes, so that only the first sums the whole ledger. */
    private final Map<String, FeedTotals> totals = new ConcurrentHashMap<>();

    Metrics(ServiceView service) {
        this.service = service;
    }

    /** A meter that cannot be read is left out, because a zero would look like a real reading. */
    String scrape() {
        Attention attention = service.attention();
        Scrape scrape = new Scrape();
        scrape.addConcerns(attention.concerns());
        attention.feeds().forEach(scrape::addFolders);
        boolean up = attention.databaseProblem() == null && addLedger(scrape, attention.feeds());
        scrape.gauge("dimload.database.up", "1 if the ledger can be read", Tags.empty(), up ? 1 : 0);
        return scrape.registry.scrape();
    }

    private boolean addLedger(Scrape scrape, List<FeedCondition> feeds) {
        try {
            return service.read(session -> {
                for (FeedCondition feed : feeds) {
                    String name = feed.feed().name();
                    LoadRecord last = feed.lastLoad();
                    FeedTotals sums = last == null
                            ? FeedTotals.NONE
                            : totals.getOrDefault(name, FeedTotals.NONE).upTo(last, session);
                    totals.put(name, sums);
                    scrape.addLoads(name, sums, new LoadPages(session).latest(name, Status.LOADED));
                }
                return true;
            });
        } catch (Problem justGone) {
            return false;
        }
    }

    /** The meters of one answer. */
    private static final class Scrape {
        private final PrometheusMeterRegistry registry = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);

        /** Each kind is always there with no feed, so that the metric does not vanish while all is well. */
        void addConcerns(List<Concern> concerns) {
            Map<Tags, Long> counts = new HashMap<>();
            Arrays.stream(Concern.Kind.values()).forEach(kind -> counts.put(tags(kind, null), 0L));
            concerns.forEach(concern -> counts.merge(tags(concern.kind(), concern.feed()), 1L, Long::sum));
            counts.forEach((tags, count) -> gauge("dimload.attention", "Things that need attention", tags, count));
        }

        void addFolders(FeedCondition feed) {
            Tags tags = Tags.of("feed", feed.feed().name());
            gauge("dimload.feed.blocked", "1 if something keeps the feed from loading", tags, feed.isBlocked() ? 1 : 0);
            gauge("dimload.failed.files", "Files in failed/ whose failure is open", tags, feed.failedFiles());
            if (feed.contents() != null) {
                gauge(
                        "dimload.waiting.files",
                        "Files that wait or are loading",
                        tags,
                        feed.waiting().size());
            }
        }

        void addLoads(String feed, FeedTotals totals, Optional<LoadRecord> lastSuccess) {
            Tags tags = Tags.of("feed", feed);
            for (Outcome outcome : Outcome.values()) {
                long rows = totals.rows().of(outcome);
                counter("dimload.rows", "Rows by outcome", tags.and("outcome", outcome.label()), rows);
            }
            Map.of(Status.LOADED, totals.loaded(), Status.SKIPPED, totals.skipped(), Status.FAILED, totals.failed())
                    .forEach((status, loads) -> counter(
                            "dimload.loads", "Loads by how they ended", tags.and("status", status.label()), loads));
            long last = lastSuccess
                    .map(load -> load.startedAt().plus(load.took()).getEpochSecond())
                    .orElse(0L);
            gauge("dimload.last.success.timestamp.seconds", "When the latest successful load ended, or 0", tags, last);
        }

        void gauge(String name, String help, Tags tags, long value) {
            Gauge.builder(name, () -> value).description(help).tags(tags).register(registry);
        }

        private void counter(String name, String help, Tags tags, long value) {
            Counter.builder(name)
                    .description(help)
                    .tags(tags)
                    .register(registry)
                    .increment((double) value);
        }

        private static Tags tags(Concern.Kind kind, @Nullable String feed) {
            return Tags.of("kind", kind.label(), "feed", Objects.requireNonNullElse(feed, ""));
        }
    }
}
