package dev.dimload.cli;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import dev.dimload.cli.demo.Bundled;
import dev.dimload.cli.demo.Bundled.Sample;
import dev.dimload.cli.demo.DemoTour;
import dev.dimload.cli.demo.Examples;
import dev.dimload.cli.demo.SampleDrop;
import dev.dimload.cli.print.LoadPrinter;
import dev.dimload.feed.file.Feeds;
import dev.dimload.ledger.LoadRecord;
import dev.dimload.ledger.Status;
import dev.dimload.problem.Refusal;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import org.apache.commons.io.FileUtils;
import picocli.CommandLine.Command;
import picocli.CommandLine.ParentCommand;

/** {@code dimload demo}. */
@Command(
        name = "demo",
        description = {
            "Load three days of invented samples, and show the history that they make.",
            "",
            "It writes the example feeds that routes/ lacks, drops the samples in inbox/, and loads them into the"
                    + " home's database. An example whose feed, table or inbox holds something of yours is left out."
                    + " To keep it all apart: dimload --home demo-home demo",
            ""
        })
final class DemoCommand implements Callable<Integer> {
    @ParentCommand
    private Dimload dimload;

    @Override
    public Integer call() throws IOException {
        Feeds own = dimload.feeds();
        Path scratch = Files.createTempDirectory("dimload-demo-");
        try (Workspace workspace = dimload.workspace()) {
            out().println("Loading the examples into " + workspace.database().describe());
            List<String> names = choose(new Examples(workspace, own), scratch);
            install(names);
            Feeds chosen = Examples.read(names, scratch.resolve("chosen"));
            DemoTour tour = new DemoTour(workspace, chosen);
            loadDays(names, SampleDrop.start(workspace, chosen, scratch), tour);
            tour.print(out());
            suggest(names);
            return 0;
        } finally {
            FileUtils.deleteQuietly(scratch.toFile());
        }
    }

    private List<String> choose(Examples examples, Path scratch) throws IOException {
        Map<String, String> obstacles = examples.obstacles(Examples.read(Examples.NAMES, scratch.resolve("all")));
        obstacles.forEach((name, reason) -> out().println("Leaving out the example " + name + ": " + reason + "."));
        if (Bundled.samples().stream().map(Sample::feed).allMatch(obstacles::containsKey)) {
            throw new Refusal("no example is left to load; try it in a new home: dimload --home demo-home demo");
        }
        return Examples.NAMES.stream()
                .filter(name -> !obstacles.containsKey(name))
                .toList();
    }

    private void install(List<String> names) throws IOException {
        Path routes = dimload.home().resolve("routes");
        Bundled.install(Bundled.SCHEMA, routes);
        List<String> written = new ArrayList<>();
        for (String name : names) {
            if (Bundled.install(name + ".yaml", routes)) {
                written.add(name);
            }
        }
        if (!written.isEmpty()) {
            out().println("Wrote the feeds " + String.join(", ", written) + " to " + routes);
        }
    }

    private void loadDays(List<String> names, SampleDrop drop, DemoTour tour) throws IOException {
        Map<Integer, List<Sample>> days = Bundled.samples().stream()
                .filter(sample -> names.contains(sample.feed()))
                .collect(groupingBy(Sample::day, TreeMap::new, toList()));
        for (Map.Entry<Integer, List<Sample>> day : days.entrySet()) {
            out().printf("%n== Day %d%s%n", day.getKey(), drop.usesInbox() ? ": files arrive in inbox/" : "");
            List<LoadRecord> loads = drop.load(day.getValue());
            loads.forEach(load -> out().println(LoadPrinter.line(load)));
            if (loads.stream().anyMatch(load -> load.status() == Status.FAILED)) {
                throw new Refusal("a sample failed to load; try it in a new home: dimload --home demo-home demo");
            }
            tour.lookAfterDay();
        }
    }

    private void suggest(List<String> names) {
        out().printf("%n== What to try next%n");
        suggest("status", "the feeds and their latest loads");
        if (names.contains("employee")) {
            suggest("history employee 1", "Ada's versions, and the file behind each");
        }
        if (names.contains("sale")) {
            suggest("sql \"select * from fact_sale\"", "any SQL");
        }
        suggest("init FILE.csv --key COLUMN", "a feed for a file of your own");
        suggest("run", "the service, which loads whatever lands in inbox/");
    }

    private void suggest(String arguments, String purpose) {
        out().printf("%s %-30s  # %s%n", dimload.invocation(), arguments, purpose);
    }

    private PrintStream out() {
        return dimload.terminal().out();
    }
}
