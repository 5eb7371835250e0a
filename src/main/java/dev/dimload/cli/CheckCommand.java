package dev.dimload.cli;

import dev.dimload.action.check.Check;
import dev.dimload.action.check.Finding;
import dev.dimload.feed.Feed;
import dev.dimload.feed.file.Feeds;
import dev.dimload.value.MessageText;
import dev.dimload.warehouse.server.Database;
import java.io.PrintStream;
import java.util.List;
import java.util.concurrent.Callable;
import org.apache.commons.lang3.StringUtils;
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
            "Exit status: 0 fine or only advice, 1 bad stored data or something to do, 2 a wrong feed file.",
            ""
        })
final class CheckCommand implements Callable<Integer> {
    @ParentCommand
    private Dimload dimload;

    @Parameters(arity = "0..1", paramLabel = "FEED", description = "Only this feed.")
    private @Nullable String name;

    @Override
    public Integer call() {
        Feeds all = dimload.feeds();
        List<Feed> feeds = name == null ? all.all() : List.of(all.named(name));
        try (Workspace workspace = dimload.workspace()) {
            if (feeds.isEmpty()) {
                dimload.terminal().err().println(dimload.noFeeds());
            }
            int width =
                    feeds.stream().mapToInt(feed -> feed.name().length()).max().orElse(0);
            int status = 0;
            for (Feed feed : feeds) {
                String label = StringUtils.rightPad(feed.name(), width);
                status = Math.max(status, report(workspace.database(), all, feed, label));
            }
            return status;
        }
    }

    // Each feed as it is done, since a large table takes a while.
    private int report(Database database, Feeds feeds, Feed feed, String label) {
        PrintStream out = dimload.terminal().out();
        List<Finding> findings = Check.of(database, feeds, feed);
        int status = findings.isEmpty() ? 0 : exitStatus(findings.get(0).level());
        if (status == 0) {
            boolean exists = Check.tableExists(database, feed);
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

    private static int exitStatus(Finding.Level level) {
        return switch (level) {
            case ADVICE -> 0;
            case TO_DO, DATA -> 1;
            case FEED -> 2;
        };
    }

    private static String word(Finding.Level level) {
        return switch (level) {
            case ADVICE -> "advice";
            case TO_DO -> "to do";
            case DATA -> "bad data";
            case FEED -> "wrong feed";
        };
    }
}
