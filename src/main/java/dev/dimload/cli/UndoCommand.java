package dev.dimload.cli;

import dev.dimload.action.Undo;
import dev.dimload.feed.file.Feeds;
import dev.dimload.ledger.LoadRecord;
import dev.dimload.value.MessageText;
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
            dimload.terminal()
                    .out()
                    .printf(
                            "undone  %s/%s  (load %d, which had %s)%n        %s%n",
                            name,
                            MessageText.line(load.name()),
                            load.id(),
                            load.counts().summary(),
                            undone.rows().summary());
            return 0;
        }
    }
}
