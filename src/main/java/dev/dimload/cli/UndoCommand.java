package dev.dimload.cli;

import dev.dimload.action.replay.MemberGone;
import dev.dimload.action.replay.Undo;
import dev.dimload.feed.file.Feeds;
import dev.dimload.ledger.LoadRecord;
import dev.dimload.value.MessageText;
import java.io.PrintStream;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.ParentCommand;

/** {@code dimload undo}. */
@Command(name = "undo", description = "Take back a feed's latest load, or with --load any other.")
final class UndoCommand implements Callable<Integer> {
    @ParentCommand
    private Dimload dimload;

    @Parameters(paramLabel = "FEED", description = "The feed, named like its file in routes/.")
    private String name;

    @Option(
            names = "--load",
            paramLabel = "N",
            description = "The load, by its number in dimload status. The later ones are done again without it.")
    private @Nullable Long number;

    @Mixin
    private final ReplayOptions options = new ReplayOptions();

    @Override
    public Integer call() {
        Feeds feeds = dimload.feeds();
        try (Workspace workspace = dimload.workspace()) {
            try {
                return undo(workspace, feeds);
            } catch (MemberGone gone) {
                return options.run(dimload, workspace, feeds, name, options.toUndo(gone.load()));
            }
        }
    }

    private int undo(Workspace workspace, Feeds feeds) {
        if (number != null || options.anyGiven()) {
            Optional<Long> latest = Undo.latestLoad(workspace.database(), feeds.rowFeed(name));
            long wanted = number != null ? number : latest.orElseThrow(() -> Undo.noLoad(name));
            boolean isLatest = latest.equals(Optional.of(wanted));
            if (isLatest && options.isUnforcedDryRun()) {
                // The differences come from a replay, which does not refuse all that plain undo does.
                Undo.latest(workspace.database(), feeds, name, wanted, true);
            }
            if (!isLatest || options.anyGiven()) {
                return options.run(dimload, workspace, feeds, name, options.toUndo(wanted));
            }
        }
        Undo.Undone undone = Undo.latest(workspace.database(), feeds, name, number, false);
        LoadRecord load = undone.load();
        PrintStream out = dimload.terminal().out();
        String counts = load.counts().summary();
        out.printf("undone  %s/%s  (load %d, which had %s)%n", name, MessageText.line(load.name()), load.id(), counts);
        out.println("        " + undone.rows().summary());
        undone.notes().forEach(note -> out.println("        " + note));
        return 0;
    }
}
