package dev.dimload.web;

import dev.dimload.feed.RowFeed;
import dev.dimload.history.Outcome;
import dev.dimload.ledger.FeedTotals;
import dev.dimload.ledger.Status;
import dev.dimload.problem.Problem;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Tags;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * Reads the meters from the ledger and the folders at each scrape. So they outlast a restart, follow the feed files,
 * and include what other processes load.
 */
final class Metrics {
    static final String CONTENT_TYPE = "text/plain; version=0.0.4; charset=utf-8";

    private final PrometheusMeterRegistry registry = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);

    private Metrics() {}

    static String scrape(ServiceView service) {
        Metrics metrics = new Metrics();
        Optional<Map<String, FeedTotals>> ledger = ifReadable(() -> service.read(FeedTotals::all));
        metrics.gauge("dimload.database.up", "1 if the ledger can be read", Tags.empty(), ledger.isPresent() ? 1 : 0);
        for (RowFeed feed : service.rowFeeds()) {
            Tags tags = Tags.of("feed", feed.name());
            metrics.addFolders(service, feed, tags);
            ledger.ifPresent(totals -> metrics.addTotals(totals.getOrDefault(feed.name(), FeedTotals.NONE), tags));
        }
        return metrics.registry.scrape();
    }

    private void addFolders(ServiceView service, RowFeed feed, Tags tags) {
        boolean blocked = service.blockingProblem(feed).isPresent();
        gauge("dimload.feed.blocked", "1 if something keeps the feed from loading", tags, blocked ? 1 : 0);
        ifReadable(() -> service.inbox(feed.name()).failedFiles())
                .ifPresent(files -> gauge("dimload.failed.files", "Files in failed/", tags, files));
        ifReadable(() -> service.waitingFiles(feed))
                .ifPresent(
                        files -> gauge("dimload.waiting.files", "Files that wait or are loading", tags, files.size()));
    }

    private void addTotals(FeedTotals totals, Tags tags) {
        for (Outcome outcome : Outcome.values()) {
            long rows = totals.rows().of(outcome);
            counter("dimload.rows", "Rows by outcome", tags.and("outcome", outcome.label()), rows);
        }
        Map.of(Status.LOADED, totals.loaded(), Status.SKIPPED, totals.skipped(), Status.FAILED, totals.failed())
                .forEach((status, loads) ->
                        counter("dimload.loads", "Loads by how they ended", tags.and("status", status.label()), loads));
        long last =
                Objects.requireNonNullElse(totals.lastSuccess(), Instant.EPOCH).getEpochSecond();
        gauge("dimload.last.success.timestamp.seconds", "When the latest successful load ended, or 0", tags, last);
    }

    private void gauge(String name, String help, Tags tags, long value) {
        Gauge.builder(name, () -> value).description(help).tags(tags).register(registry);
    }

    private void counter(String name, String help, Tags tags, long value) {
        Counter.builder(name).description(help).tags(tags).register(registry).increment((double) value);
    }

    /** A meter that cannot be read is left out, because a zero would look like a real reading. */
    private static <T> Optional<T> ifReadable(Supplier<T> reading) {
        try {
            return Optional.of(reading.get());
        } catch (Problem | UncheckedIOException unreadable) {
            return Optional.empty();
        }
    }
}
