package dev.dimload.cli;

import dev.dimload.action.replay.Differences;
import dev.dimload.action.replay.Replay;
import dev.dimload.cli.print.TextTable;
import dev.dimload.feed.RowFeed;
import dev.dimload.feed.file.Feeds;
import dev.dimload.problem.WrongSetup;
import dev.dimload.service.Engine;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** What {@code replay} and {@code undo --load} share. */
final class ReplayOptions {
    private static final Duration PROGRESS_EVERY = Duration.ofSeconds(3);

    @Option(names = "--dry-run", description = "Show what would differ, and change nothing.")
    private boolean dryRun;

    @Option(
            names = "--force",
            description = "Go on where a replay would refuse, as over rows that were changed by hand.")
    private boolean force;

    @Option(
            names = "--files",
            paramLabel = "DIR",
            description = "Look here, by their content, for inputs that done/ lacks.")
    private @Nullable Path folder;

    private Instant lastProgress = Instant.now();

    boolean anyGiven() {
        return dryRun || force || folder != null;
    }

    boolean isUnforcedDryRun() {
        return dryRun && !force;
    }

    Replay.Options toReplay(@Nullable Long from, boolean redate) {
        return new Replay.Options(null, from, dryRun, force, redate, folder());
    }

    Replay.Options toUndo(long load) {
        return new Replay.Options(load, null, dryRun, force, false, folder());
    }

    private @Nullable Path folder() {
        return folder == null ? null : folder.toAbsolutePath();
    }

    /** Replays the feed, and prints the result. */
    int run(Dimload dimload, Workspace workspace, Feeds feeds, String name, Replay.Options options) {
        RowFeed feed = feeds.rowFeed(name);
        if (folder != null && !Files.isDirectory(folder)) {
            throw new WrongSetup("--files " + folder + " is not a folder");
        }
        Engine engine = workspace.start(feeds, Engine.Mode.COMMAND, result -> {});
        Long without = options.without();
        Differences differences = engine.replay(feed, options, step -> showProgress(dimload, step));

        PrintStream out = dimload.terminal().out();
        String done = without == null
                ? (dryRun ? "would replay " : "replayed ") + name
                : (dryRun ? "would undo " : "undone  ") + name + ", load " + without;
        out.println(done + "  " + differences.summary());
        differences.notes().forEach(note -> out.println("        " + note));
        if (dryRun && !differences.sample().isEmpty()) {
            TextTable table = new TextTable(List.of("change", "row", "column", "old", "new"));
            for (Differences.Sample row : differences.sample()) {
                table.add(Arrays.asList(
                        row.change().name().toLowerCase(Locale.ROOT),
                        row.row(),
                        row.column(),
                        row.before(),
                        row.after()));
            }
            table.print(out);
        }
        return 0;
    }

    private void showProgress(Dimload dimload, String step) {
        if (Instant.now().isAfter(lastProgress.plus(PROGRESS_EVERY))) {
            lastProgress = Instant.now();
            dimload.terminal().err().println(step);
        }
    }
}
