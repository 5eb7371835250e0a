package dev.dimload.cli;

import dev.dimload.action.erase.Erase;
import dev.dimload.cli.print.Terminal;
import dev.dimload.feed.DimensionFeed;
import dev.dimload.feed.file.Feeds;
import dev.dimload.problem.WrongSetup;
import dev.dimload.service.Engine;
import dev.dimload.source.LazyIterator;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.ParentCommand;

/** {@code dimload erase}. */
@Command(
        name = "erase",
        description = {
            "Blank a member's values in its table, the ledger, kept inputs and reports.", "",
            "Its keys stay, so facts still join. Later files do not bring the values back. Exit status 1 means that a file which it names could not be cleaned.",
                    ""
        })
final class EraseCommand implements Callable<Integer> {
    @ParentCommand
    private Dimload dimload;

    @Parameters(index = "0", paramLabel = "FEED", description = "A dimension feed, named like its file in routes/.")
    private String name;

    @Parameters(
            index = "1..*",
            arity = "1..*",
            paramLabel = "KEY",
            description =
                    "The business key: a value for each of its columns. Give several keys to erase several members.")
    private List<String> keys = new ArrayList<>();

    @Option(names = "--columns", split = ",", paramLabel = "COL", description = "Only these. Default: all but the key.")
    private List<String> columns = new ArrayList<>();

    @Option(names = "--lift", description = "Let later files bring the member's values again.")
    private boolean lift;

    @Override
    public Integer call() {
        Feeds feeds = dimload.feeds();
        if (!(feeds.named(name) instanceof DimensionFeed feed)) {
            throw new WrongSetup(name + " is not a dimension feed, so it has no members to erase");
        }
        if (lift && !columns.isEmpty()) {
            throw new WrongSetup("--lift ends the erasure of all of a member's columns, so leave --columns out");
        }
        try (Workspace workspace = dimload.workspace()) {
            Engine engine = workspace.start(feeds, Engine.Mode.COMMAND, result -> {});
            List<String> lifted =
                    lift ? engine.withInputs(feed, inputs -> Erase.liftUnderFormerKey(inputs, feed, keys)) : List.of();
            if (!lifted.isEmpty()) {
                lifted.forEach(this::printLifted);
                return 0;
            }
            int parts = feed.key().size();
            if (keys.size() % parts != 0) {
                throw new WrongSetup("give one value for each column of the key: " + String.join(", ", feed.key()));
            }
            List<List<String>> members = new ArrayList<>();
            LazyIterator.batches(keys.iterator(), parts).forEachRemaining(members::add);
            if (!lift) {
                return erase(engine, feed, members);
            }
            members.forEach(key -> printLifted(engine.withInputs(feed, inputs -> Erase.lift(inputs, feed, key))));
            return 0;
        }
    }

    private int erase(Engine engine, DimensionFeed feed, List<List<String>> members) {
        Terminal terminal = dimload.terminal();
        List<String> names = columns.stream().map(String::strip).toList();
        Erase.Result result =
                engine.withInputs(feed, inputs -> Erase.members(inputs, engine.feeds(), feed, members, names));
        result.summaries().forEach(summary -> terminal.out().println("erased  " + name + ", " + summary));
        result.unclean().forEach(file -> terminal.err().println("dimload: " + file));
        return result.unclean().isEmpty() ? 0 : 1;
    }

    private void printLifted(String summary) {
        dimload.terminal().out().println("lifted  " + name + ", " + summary);
    }
}
