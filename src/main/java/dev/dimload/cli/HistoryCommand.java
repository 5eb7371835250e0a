package dev.dimload.cli;

import dev.dimload.action.status.MemberHistory;
import dev.dimload.cli.print.HistoryPrinter;
import dev.dimload.feed.DimensionFeed;
import dev.dimload.feed.file.Feeds;
import dev.dimload.problem.Refusal;
import dev.dimload.problem.WrongSetup;
import dev.dimload.value.MessageText;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.ParentCommand;

/** {@code dimload history}. */
@Command(
        name = "history",
        description = {
            "Show one member's versions, the file that made each, and what changed.",
            "",
            "The first and the last version are shown whole, and those between by what changed.",
            ""
        })
final class HistoryCommand implements Callable<Integer> {
    @ParentCommand
    private Dimload dimload;

    @Parameters(index = "0", paramLabel = "FEED", description = "A dimension feed, named like its file in routes/.")
    private String name;

    @Parameters(
            index = "1..*",
            arity = "1..*",
            paramLabel = "KEY",
            description =
                    "The business key: a value for each of its columns. Put -- before one that looks like an option.")
    private List<String> key = new ArrayList<>();

    @Option(
            names = "--as-of",
            paramLabel = "TIME",
            description = "Show only the version that was valid then, as in 2024-03-01 or 2024-03-01T18:00.")
    private @Nullable String asOf;

    @Override
    public Integer call() {
        Feeds feeds = dimload.feeds();
        if (!(feeds.named(name) instanceof DimensionFeed feed)) {
            throw new WrongSetup(
                    name + " is not a dimension feed, so it keeps no versions; see its rows with dimload sql");
        }
        if (key.size() != feed.key().size()) {
            throw new WrongSetup("give one value for each column of the key: " + String.join(", ", feed.key()));
        }
        Instant time = asOf == null ? null : Dimload.time("--as-of", asOf, feed.zone());
        try (Workspace workspace = dimload.workspace()) {
            MemberHistory history = workspace.read(session -> MemberHistory.of(session, feed, key));
            if (history.versions().isEmpty()) {
                throw new Refusal(
                        history.columns().isEmpty()
                                ? "nothing has been loaded into " + feed.table() + " yet"
                                : feed.table() + " has no member with " + member(feed));
            }
            HistoryPrinter printer =
                    new HistoryPrinter(history, feed.zone(), dimload.terminal().out());
            String subject = feed.table() + ", " + member(feed);
            if (time == null) {
                printer.printAll(subject);
            } else {
                printer.printAt(subject, time);
            }
            return 0;
        }
    }

    private String member(DimensionFeed feed) {
        return IntStream.range(0, key.size())
                .mapToObj(part -> feed.key().get(part) + " " + MessageText.value(key.get(part)))
                .collect(Collectors.joining(", "));
    }
}
