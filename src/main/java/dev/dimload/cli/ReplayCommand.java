package dev.dimload.cli;

import dev.dimload.feed.file.Feeds;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.ParentCommand;

/** {@code dimload replay}. */
@Command(
        name = "replay",
        description = {
            "Rebuild a feed's table from its kept inputs, under today's feed file.", "",
            "Each file takes effect at its old time. Versions keep their surrogate keys, and facts follow. It is one transaction.",
                    ""
        })
final class ReplayCommand implements Callable<Integer> {
    @ParentCommand
    private Dimload dimload;

    @Parameters(paramLabel = "FEED", description = "The feed, named like its file in routes/.")
    private String name;

    @Option(
            names = "--from",
            paramLabel = "N",
            description = "Also bring back the loads from N on that were lost when the feed started afresh.")
    private @Nullable Long from;

    @Option(
            names = "--redate",
            description = "Date the files by today's effective and timezone, in place of their old times.")
    private boolean redate;

    @Mixin
    private final ReplayOptions options = new ReplayOptions();

    @Override
    public Integer call() {
        Feeds feeds = dimload.feeds();
        try (Workspace workspace = dimload.workspace()) {
            return options.run(dimload, workspace, feeds, name, options.toReplay(from, redate));
        }
    }
}
