package dev.dimload.cli;

import dev.dimload.feed.Keep;
import dev.dimload.feed.RowFeed;
import dev.dimload.feed.file.Feeds;
import dev.dimload.service.Engine;
import java.io.PrintStream;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.ParentCommand;

/** {@code dimload prune}. */
@Command(
        name = "prune",
        description = "Delete the inputs, reports and undo records that are older than a feed's keep allows.")
final class PruneCommand implements Callable<Integer> {
    @ParentCommand
    private Dimload dimload;

    @Parameters(arity = "0..1", paramLabel = "FEED", description = "Only this feed.")
    private @Nullable String name;

    @Override
    public Integer call() {
        Feeds feeds = dimload.feeds();
        List<RowFeed> chosen = name == null ? feeds.all(RowFeed.class) : List.of(feeds.rowFeed(name));
        PrintStream out = dimload.terminal().out();
        try (Workspace workspace = dimload.workspace()) {
            Engine engine = workspace.start(feeds, Engine.Mode.COMMAND, result -> {});
            for (RowFeed feed : chosen) {
                boolean keepsAll = feed.settings().keep().equals(Keep.EVERYTHING);
                out.println(feed.name() + ": "
                        + (keepsAll
                                ? "its feed file has no keep, so everything stays"
                                : engine.prune(feed).orElse("nothing is old enough")));
            }
            return 0;
        }
    }
}
