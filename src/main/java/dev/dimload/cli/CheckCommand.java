package dev.dimload.cli;

import dev.dimload.action.FactCheck;
import dev.dimload.action.Finding;
import dev.dimload.fact.StarSchema;
import dev.dimload.feed.CalendarFeed;
import dev.dimload.feed.Feed;
import dev.dimload.feed.RowFeed;
import dev.dimload.feed.file.Feeds;
import dev.dimload.problem.Refusal;
import dev.dimload.problem.WrongSetup;
import dev.dimload.service.Loader;
import dev.dimload.value.MessageText;
import dev.dimload.warehouse.Catalog;
import dev.dimload.warehouse.Session;
import java.io.PrintStream;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.ParentCommand;

/** {@code dimload check}. */
@Command(
        name = "check",
        description = {
            "Check the feed files against the database, and the stored history.",
            "",
            "It finds missing columns, types that differ, lookups, queries and transforms that cannot work, a changed"
                    + " key, missing indexes, overlapping versions, doubled current rows, wrong open ends, lagging"
                    + " sequences, a table that was dropped or replaced under its facts, and facts that point at no row."
                    + " It changes nothing.",
            "",
            "Exit status: 0 fine or only advice, 1 bad stored data, 2 a wrong feed file.",
            ""
        })
final class CheckCommand implements Callable<Integer> {
    @ParentCommand
    private Dimload dimload;

    @Parameters(arity = "0..1", paramLabel = "FEED", description = "Only this feed.")
    private @Nullable String name;

    @Override
    public Integer call() {
        try (Workspace workspace = dimload.workspace()) {
            Loader loader = workspace.loader();
            List<Feed> feeds =
                    name == null ? loader.feeds().all() : List.of(loader.feeds().named(name));
            if (feeds.isEmpty()) {
                dimload.terminal().err().println(dimload.noFeeds());
            }
            int width =
                    feeds.stream().mapToInt(feed -> feed.name().length()).max().orElse(0);
            int status = 0;
            for (Feed feed : feeds) {
                status = Math.max(
                        status,
                        report(
                                loader,
                                feed,
                                feed.name() + " ".repeat(width - feed.name().length())));
            }
            return status;
        }
    }

    // Each feed as it is done, since a large table takes a while.
    private int report(Loader loader, Feed feed, String label) {
        PrintStream out = dimload.terminal().out();
        List<Finding> findings = findings(loader, feed).stream()
                .sorted(Comparator.comparing(Finding::level).reversed())
                .toList();
        int status = findings.isEmpty() ? 0 : exitStatus(findings.get(0).level());
        if (status == 0) {
            boolean exists =
                    loader.read(session -> Catalog.find(session, feed.table()).isPresent());
            out.printf(
                    "%s  %-10s  %s%s%n",
                    label, "ok", feed.table(), exists ? "" : " is not there yet; the first load creates it");
        }
        for (Finding finding : findings) {
            String text = finding.text().replaceFirst("^" + feed.name() + "\\.yaml: ", "");
            out.printf("%s  %-10s  %s%n", label, word(finding.level()), MessageText.line(text));
        }
        return status;
    }

    private static List<Finding> findings(Loader loader, Feed feed) {
        try {
            return loader.read(session -> check(session, feed, loader.feeds()));
        } catch (WrongSetup | Refusal stopped) {
            return List.of(Finding.inFeed(stopped.getMessage()));
        }
    }

    private static List<Finding> check(Session session, Feed feed, Feeds feeds) {
        return feed instanceof RowFeed rows
                ? new StarSchema(session, feeds).check(rows)
                : FactCheck.of(session, (CalendarFeed) feed);
    }

    private static int exitStatus(Finding.Level level) {
        return switch (level) {
            case ADVICE -> 0;
            case DATA -> 1;
            case FEED -> 2;
        };
    }

    private static String word(Finding.Level level) {
        return switch (level) {
            case ADVICE -> "advice";
            case DATA -> "bad data";
            case FEED -> "wrong feed";
        };
    }
}
