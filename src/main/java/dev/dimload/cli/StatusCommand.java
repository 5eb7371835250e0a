package dev.dimload.cli;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import dev.dimload.cli.print.LoadPrinter;
import dev.dimload.cli.print.TextTable;
import dev.dimload.feed.CalendarFeed;
import dev.dimload.feed.FactFeed;
import dev.dimload.feed.Feed;
import dev.dimload.feed.RowFeed;
import dev.dimload.feed.file.Feeds;
import dev.dimload.ledger.Ledger;
import dev.dimload.ledger.LoadJson;
import dev.dimload.ledger.LoadRecord;
import dev.dimload.ledger.Repairs;
import dev.dimload.ledger.Status;
import dev.dimload.problem.WrongSetup;
import dev.dimload.value.MessageText;
import dev.dimload.warehouse.Session;
import java.io.IOException;
import java.io.PrintStream;
import java.io.StringWriter;
import java.nio.file.Files;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.ParentCommand;

/** {@code dimload status}. */
@Command(name = "status", description = "Show each feed's last load and waiting files, and the recent loads.")
final class StatusCommand implements Callable<Integer> {
    private static final DateTimeFormatter TIME =
            DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss", Locale.ROOT).withZone(ZoneOffset.UTC);

    @ParentCommand
    private Dimload dimload;

    @Parameters(arity = "0..1", paramLabel = "FEED", description = "Only this feed.")
    private @Nullable String name;

    @Option(names = "--limit", paramLabel = "N", description = "How many recent loads to list. Default: 10.")
    private int limit = 10;

    @Option(names = "--json", description = "Print it all as one JSON object.")
    private boolean json;

    @Override
    public Integer call() throws IOException {
        if (limit < 0) {
            throw new WrongSetup("--limit must be 0 or more");
        }
        try (Workspace workspace = dimload.workspace()) {
            Feeds feeds;
            try {
                feeds = dimload.feeds();
            } catch (WrongSetup broken) {
                // A service goes on loading by the last good definitions, so the loads are still worth a look.
                print(new Overview(workspace.database().describe(), List.of(), recent(workspace), repairs(workspace)));
                throw broken;
            }

            List<Feed> shown = name == null ? feeds.all() : List.of(feeds.named(name));
            Stream<Overview.FeedLine> lines = shown.stream().map(feed -> Overview.FeedLine.of(workspace, feed));
            print(new Overview(workspace.database().describe(), lines.toList(), recent(workspace), repairs(workspace)));
            if (shown.isEmpty()) {
                dimload.terminal().err().println(dimload.noFeeds());
            }
            return 0;
        }
    }

    private List<LoadRecord> recent(Workspace workspace) {
        return read(workspace, session -> new Ledger(session).recent(name, limit));
    }

    private List<Repairs.Repair> repairs(Workspace workspace) {
        return read(workspace, session -> new Repairs(session).recent(name, limit));
    }

    private <T> List<T> read(Workspace workspace, Function<Session, List<T>> query) {
        // A look from the wrong folder should not create a database there.
        boolean none = workspace.database().embedded()
                && Files.notExists(dimload.home().resolve(".dimload"));
        return none ? List.of() : workspace.read(query);
    }

    private void print(Overview overview) throws IOException {
        PrintStream out = dimload.terminal().out();
        if (json) {
            out.println(overview.json());
            return;
        }
        out.println("Database: " + overview.database());
        if (!overview.feeds().isEmpty()) {
            out.println();
            feedTable(overview.feeds()).print(out);
        }
        if (!overview.loads().isEmpty()) {
            out.println();
            loadTable(overview.loads()).print(out);
        }
        if (!overview.repairs().isEmpty()) {
            TextTable table = new TextTable(List.of("repair", "done (UTC)", "feed", "by", "result"));
            overview.repairs()
                    .forEach(done -> table.add(List.of(
                            done.action(), TIME.format(done.time()), done.feed(), done.user(), done.summary())));
            out.println();
            table.print(out);
        }
        for (LoadRecord load : overview.loads()) {
            if (load.status() == Status.FAILED) {
                out.printf("%nLoad %d, %s, failed:%n", load.id(), file(load));
                LoadPrinter.reason(load).lines().forEach(line -> out.println("  " + MessageText.line(line.strip())));
            }
        }
    }

    private static TextTable feedTable(List<Overview.FeedLine> feeds) {
        TextTable table = new TextTable(List.of("feed", "table", "last load (UTC)", "status", "waiting", "in failed/"))
                .alignRight(4, 5);
        for (Overview.FeedLine item : feeds) {
            LoadRecord last = item.lastLoad();
            boolean calendar = item.feed() instanceof CalendarFeed;
            table.add(Arrays.asList(
                    item.feed().name(),
                    item.feed().table().toString(),
                    last != null ? TIME.format(last.startedAt()) : calendar ? "takes no files" : "none yet",
                    last == null ? null : last.status().label(),
                    calendar ? null : Long.toString(item.waitingFiles()),
                    calendar ? null : Long.toString(item.failedFiles())));
        }
        return table;
    }

    private static TextTable loadTable(List<LoadRecord> loads) {
        TextTable table = new TextTable(List.of("load", "started (UTC)", "file", "status", "rows")).alignRight(0);
        for (LoadRecord load : loads) {
            boolean counted = load.status() == Status.LOADED || load.status() == Status.UNDONE;
            String rows = counted ? load.counts().summary() : null;
            String status = load.status().label();
            table.add(Arrays.asList(Long.toString(load.id()), TIME.format(load.startedAt()), file(load), status, rows));
        }
        return table;
    }

    private static String file(LoadRecord load) {
        return load.feed() + "/" + MessageText.line(load.name());
    }

    /** What {@code status} tells. The loads are the newest first. */
    record Overview(String database, List<FeedLine> feeds, List<LoadRecord> loads, List<Repairs.Repair> repairs) {
        /** One feed. A file that is being loaded counts as waiting. */
        record FeedLine(Feed feed, @Nullable LoadRecord lastLoad, long waitingFiles, long failedFiles) {

            static FeedLine of(Workspace workspace, Feed feed) {
                if (!(feed instanceof RowFeed rows)) {
                    return new FeedLine(feed, null, 0, 0);
                }

                List<LoadRecord> last = workspace.read(session -> new Ledger(session).recent(feed.name(), 1));
                long waiting = workspace.inboxes().waitingNames(rows).size();
                long failed = workspace.inboxes().of(feed.name()).failedFiles();
                return new FeedLine(feed, last.isEmpty() ? null : last.get(0), waiting, failed);
            }

            String kind() {
                return feed instanceof CalendarFeed ? "calendar" : feed instanceof FactFeed ? "fact" : "dimension";
            }
        }

        String json() throws IOException {
            StringWriter text = new StringWriter();
            try (JsonGenerator json = new JsonFactory().createGenerator(text)) {
                json.writeStartObject();
                json.writeStringField("database", database);
                json.writeArrayFieldStart("feeds");
                for (FeedLine item : feeds) {
                    json.writeStartObject();
                    json.writeStringField("feed", item.feed().name());
                    json.writeStringField("kind", item.kind());
                    json.writeStringField("table", item.feed().table().toString());
                    json.writeNumberField("waiting_files", item.waitingFiles());
                    json.writeNumberField("failed_files", item.failedFiles());
                    json.writeFieldName("last_load");
                    write(json, item.lastLoad());
                    json.writeEndObject();
                }
                json.writeEndArray();
                json.writeArrayFieldStart("loads");
                for (LoadRecord load : loads) {
                    write(json, load);
                }
                json.writeEndArray();
                json.writeArrayFieldStart("repairs");
                for (Repairs.Repair repair : repairs) {
                    json.writeStartObject();
                    json.writeStringField("feed", repair.feed());
                    json.writeStringField("action", repair.action());
                    json.writeStringField("done_at", repair.time().toString());
                    json.writeStringField("done_by", repair.user());
                    json.writeStringField("summary", repair.summary());
                    json.writeEndObject();
                }
                json.writeEndArray();
                json.writeEndObject();
            }
            return text.toString();
        }

        private static void write(JsonGenerator json, @Nullable LoadRecord load) throws IOException {
            if (load == null) {
                json.writeNull();
                return;
            }
            json.writeStartObject();
            LoadJson.writeFields(json, load);
            json.writeStringField("started_at", load.startedAt().toString());
            json.writeNumberField("millis", load.took().toMillis());
            json.writeEndObject();
        }
    }
}
