package dev.dimload.web;

import dev.dimload.feed.DimensionFeed;
import dev.dimload.feed.Feed;
import dev.dimload.history.Outcome;
import dev.dimload.ledger.Ledger;
import dev.dimload.ledger.LoadPages;
import dev.dimload.ledger.LoadRecord;
import dev.dimload.ledger.SampledChange;
import dev.dimload.ledger.Status;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.apache.commons.io.function.Uncheck;
import org.jspecify.annotations.Nullable;

/**
 * One load, with its reports and a sample of its changes.
 *
 * @param feed null once its feed file is gone
 */
public record LoadPage(
        LoadRecord load,
        @Nullable Feed feed,
        LoadWithRetry withRetry,
        List<ReportFile> reports,
        List<SampledChange> sample) {

    /** A load, and the latest load that tried its file again after it came back from {@code failed/}. */
    public record LoadWithRetry(LoadRecord load, @Nullable LoadRecord retry) {
        static LoadWithRetry read(LoadPages ledger, LoadRecord load) {
            return new LoadWithRetry(load, ledger.latestRetry(load.id()).orElse(null));
        }

        public boolean isRepaired() {
            return retry != null && (retry.status() == Status.LOADED || retry.status() == Status.SKIPPED);
        }
    }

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
        return service.read(session -> new LoadPage(
                load,
                service.feeds().find(load.feed()).orElse(null),
                LoadWithRetry.read(new LoadPages(session), load),
                reportsOf(service, load),
                new Ledger(session).sample(load.id())));
    }

    public List<Outcome> outcomes() {
        return Arrays.stream(Outcome.values())
                .filter(outcome -> load.counts().of(outcome) > 0)
                .toList();
    }

    /** Leaves out the notes that give a report's path, since the page links to the reports. */
    public List<String> notes() {
        return load.notes().stream()
                .filter(note -> !note.startsWith("report: "))
                .map(PageText::sentence)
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
