package dev.dimload.action.status;

import dev.dimload.feed.RowFeed;
import dev.dimload.feed.file.Feeds;
import dev.dimload.inbox.Inboxes;
import dev.dimload.ledger.LoadPages;
import dev.dimload.problem.Outage;
import dev.dimload.problem.Problem;
import dev.dimload.problem.Problems;
import dev.dimload.warehouse.Session;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The one list of what needs a person, which the pages, {@code status} and the metrics show. It is worked out afresh
 * each time, so an entry goes when its cause does.
 *
 * @param feeds those that take rows
 * @param databaseProblem why the ledger could not be read
 */
public record Attention(
        List<Concern> concerns,
        List<FeedCondition> feeds,
        @Nullable Problem databaseProblem) {
    /**
     * What the list is made from, beside the ledger.
     *
     * @param only the feed to look at, with what belongs to no feed; null for all
     */
    public record Sources(
            Feeds.Reload feeds,
            Inboxes inboxes,
            RunState run,
            Instant now,
            @Nullable String only) {
        private boolean covers(@Nullable String feed) {
            return only == null || feed == null || only.equals(feed);
        }
    }

    /** Runs work that reads the database. */
    public interface Reader {
        Attention read(Function<Session, Attention> work);
    }

    /** A database that cannot be read is an entry like any other. */
    public static Attention of(Sources sources, Reader database) {
        try {
            return database.read(session -> of(sources, Optional.of(new LoadPages(session)), null));
        } catch (Problem problem) {
            return of(sources, Optional.empty(), problem);
        }
    }

    /** For a home that has no database yet. */
    public static Attention withoutLedger(Sources sources) {
        return of(sources, Optional.empty(), null);
    }

    public List<Concern> concernsOf(String feed) {
        return concerns.stream().filter(concern -> feed.equals(concern.feed())).toList();
    }

    private static Attention of(Sources sources, Optional<LoadPages> ledger, @Nullable Problem problem) {

        List<FeedCondition> feeds = sources.feeds().feeds().all(RowFeed.class).stream()
                .filter(feed -> sources.covers(feed.name()))
                .map(feed -> new FeedInspection(sources, feed, ledger).run())
                .toList();
        List<Concern> concerns = new ArrayList<>(ofFeedFiles(sources));
        feeds.forEach(feed -> concerns.addAll(feed.concerns()));
        concerns.addAll(ofRoutes(sources.run()));
        if (sources.only() == null) {
            concerns.addAll(ofMisplacedFiles(sources));
        }
        if (problem != null) {
            // Every feed with a file is blocked now, and for this one reason.
            concerns.removeIf(concern -> concern.kind() == Concern.Kind.BLOCKED);
            String subject = problem instanceof Outage ? "out of reach" : "cannot be used";
            String advice = "mend the server, or the way to it. Files wait in the inbox, and load when it is back";
            concerns.add(new Concern(Concern.Kind.DATABASE, null, subject, problem.getMessage(), advice));
        }
        concerns.sort(Comparator.comparing(Concern::kind));
        return new Attention(concerns, feeds, problem);
    }

    private static List<Concern> ofFeedFiles(Sources sources) {
        return sources.feeds().mistakes().stream()
                .filter(mistake -> sources.covers(mistake.feed()))
                .map(mistake -> new Concern(
                        Concern.Kind.FEED_FILE,
                        mistake.feed(),
                        "routes/" + mistake.fileName(),
                        mistake.message(),
                        "mend it; until then " + sources.run().whatIsInForce(mistake.feed())))
                .toList();
    }

    private static List<Concern> ofRoutes(RunState run) {
        String advice = run.running()
                ? "mend the route, or what it connects to. A changed route takes a restart"
                : "mend the route, or what it connects to, and run dimload again";
        return new TreeMap<>(run.routes())
                .entrySet().stream()
                        .map(route -> new Concern(Concern.Kind.ROUTE, null, route.getKey(), route.getValue(), advice))
                        .toList();
    }

    /** The files of a feed whose file is wrong are not misplaced, since they load once it is mended. */
    private static List<Concern> ofMisplacedFiles(Sources sources) {
        Set<String> taking = new HashSet<>();
        sources.feeds().mistakes().forEach(mistake -> taking.add(String.valueOf(mistake.feed())));
        sources.feeds().feeds().all(RowFeed.class).stream()
                .filter(feed -> feed.source().query() == null)
                .forEach(feed -> taking.add(feed.name()));
        Path root = sources.inboxes().folder();
        try {
            return sources.inboxes().arrivalsOutside(taking).stream()
                    .map(file -> new Concern(
                            Concern.Kind.STRAY_FILE,
                            null,
                            "inbox/" + root.relativize(file),
                            "no feed takes files from its folder",
                            "move it to the folder of its feed, or remove it"))
                    .toList();
        } catch (UncheckedIOException unreadable) {
            String cause = Problems.explain(unreadable).getMessage();
            return List.of(new Concern(Concern.Kind.BLOCKED, null, "inbox/", cause, "check its owner and permissions"));
        }
    }
}
