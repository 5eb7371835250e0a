package dev.dimload.cli;

import dev.dimload.action.Undo;
import dev.dimload.feed.file.Feeds;
import dev.dimload.ledger.LoadRecord;
import dev.dimload.value.MessageText;
import java.io.PrintStream;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.ParentCommand;

/** {@code dimload undo}. */
@Command(name = "undo", description = "Take back a feed's latest load. Repeat it to walk further back.")
final class UndoCommand implements Callable<Integer> {
    @ParentCommand
    private Dimload dimload;

    @Parameters(paramLabel = "FEED", description = "The feed, named like its file in routes/.")
    private String name;

    @Override
    public Integer call() {
        Feeds feeds = dimload.feeds();
        try (Workspace workspace = dimload.workspace()) {
            Undo.Undone undone = Undo.latest(workspace.database(), feeds, name);
            LoadRecord load = undone.load();
            PrintStream out = dimload.terminal().out();
            String counts = load.counts().summary();
            out.printf(
                    "undone  %s/%s  (load %d, which had %s)%n", name, MessageText.line(load.name()), load.id(), counts);
            out.println("        " + undone.rows().summary());
            return 0;
        }
    }
}
