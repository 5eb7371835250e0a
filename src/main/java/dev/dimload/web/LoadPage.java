package dev.dimload.web;

import dev.dimload.action.status.Concern;
import dev.dimload.feed.DimensionFeed;
import dev.dimload.feed.FactFeed;
import dev.dimload.feed.Feed;
import dev.dimload.history.Outcome;
import dev.dimload.ledger.Ledger;
import dev.dimload.ledger.LoadPages;
import dev.dimload.ledger.LoadRecord;
import dev.dimload.ledger.SampledChange;
import dev.dimload.ledger.Status;
import dev.dimload.value.MessageText;
import dev.dimload.warehouse.Session;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.io.function.Uncheck;
import org.jspecify.annotations.Nullable;

/**
 * One load, with its reports and a sample of its changes.
 *
 * @param feed null once its feed file is gone
 * @param retry the load that took its place, or else the latest that tried its file again
 * @param concern its entry of the list of what needs attention
 */
public record LoadPage(
        LoadRecord load,
        @Nullable Feed feed,
        @Nullable LoadRecord retry,
        @Nullable Concern concern,
        List<ReportFile> reports,
        List<SampledChange> sample) {
    /** A lookup's note is where the ledger has these counts, for the loads of every release. */
    private static final Pattern STAND_INS =
            Pattern.compile("(.+): ([\\d,]+) took an inferred member and ([\\d,]+) the unknown member of .+");

    /** How many rows found no member in one lookup, and what they took instead. */
    public record StandIns(String column, String placeholder, String unknown) {}

    /** A CSV file of the load's rows that had one outcome. */
    public record ReportFile(long load, String outcome, Path file) {
        public String link() {
            return address(load) + "/reports/" + outcome;
        }

        public String name() {
            return String.valueOf(file.getFileName());
        }

        public long size() {
            return file.toFile().length();
        }

        /** Follows no link, since whoever may write to the inbox could otherwise publish any file through it. */
        InputStream open() {
            return Uncheck.get(() -> Files.newInputStream(file, LinkOption.NOFOLLOW_LINKS));
        }
    }

    public static String address(long id) {
        return "/loads/" + id;
    }

    static List<ReportFile> reportsOf(ServiceView service, LoadRecord load) {
        return service.inbox(load.feed()).reportsOf(load.id()).stream()
                .filter(file -> !Files.isSymbolicLink(file))
                .map(file -> new ReportFile(
                        load.id(), String.valueOf(file.getFileName()).replaceAll("^\\d+_|\\.csv$", ""), file))
                .toList();
    }

    static LoadPage read(ServiceView service, LoadRecord load) {
        List<Concern> concerns = load.status() == Status.FAILED
                ? service.attentionOf(load.feed()).concerns()
                : List.of();
        return service.read(session -> new LoadPage(
                load,
                service.feeds().find(load.feed()).orElse(null),
                retryOf(session, load).orElse(null),
                concerns.stream()
                        .filter(concern -> concern.isAbout(load))
                        .findFirst()
                        .orElse(null),
                reportsOf(service, load),
                new Ledger(session).sample(load.id())));
    }

    private static Optional<LoadRecord> retryOf(Session session, LoadRecord load) {
        LoadPages ledger = new LoadPages(session);
        return Optional.of(load)
                .filter(any -> load.status() == Status.FAILED)
                .map(failed -> ledger.replacements(new long[] {failed.id()}).get(failed.id()))
                .flatMap(new Ledger(session)::find)
                .or(() -> ledger.latestRetry(load.id()));
    }

    public boolean isRepaired() {
        return retry != null && (retry.status() == Status.LOADED || retry.status() == Status.SKIPPED);
    }

    public Wording wording() {
        return Wording.of(feed);
    }

    /** For each lookup of the feed, and for any that it has lost since. */
    public List<StandIns> standIns() {
        Map<String, StandIns> byColumn = new LinkedHashMap<>();
        if (feed instanceof FactFeed facts && !outcomes().isEmpty() && load.status() != Status.FAILED) {
            facts.lookups().forEach(lookup -> byColumn.put(lookup.column(), new StandIns(lookup.column(), "0", "0")));
        }
        load.notes().stream()
                .map(STAND_INS::matcher)
                .filter(Matcher::matches)
                .forEach(
                        note -> byColumn.put(note.group(1), new StandIns(note.group(1), note.group(2), note.group(3))));
        return List.copyOf(byColumn.values());
    }

    /** Whether any sampled change is to single columns, and not to a row as a whole. */
    public boolean hasColumnChanges() {
        return sample.stream().anyMatch(change -> change.column() != null);
    }

    public List<Outcome> outcomes() {
        return Arrays.stream(Outcome.values())
                .filter(outcome -> load.counts().of(outcome) > 0)
                .toList();
    }

    /** Leaves out those that the page shows in other ways. */
    public List<String> notes() {
        return load.notes().stream()
                .filter(note ->
                        !note.startsWith("report: ") && !STAND_INS.matcher(note).matches())
                .map(MessageText::sentence)
                .toList();
    }

    /** Null for a fact, and for a key that the sample shortened or that cannot be split into its parts again. */
    public @Nullable String memberLink(SampledChange change) {
        if (!(feed instanceof DimensionFeed dimension) || change.key().endsWith("...")) {
            return null;
        }
        List<String> key = dimension.key().size() == 1
                ? List.of(change.key())
                : List.of(change.key().split(", ", -1));
        return key.size() == dimension.key().size() ? MemberPage.address(dimension.name(), key) : null;
    }
}
