package dev.dimload.cli;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import dev.dimload.action.status.Attention;
import dev.dimload.action.status.Concern;
import dev.dimload.action.status.FeedCondition;
import dev.dimload.action.status.OpenFailures;
import dev.dimload.action.status.RunState;
import dev.dimload.cli.print.ConcernPrinter;
import dev.dimload.cli.print.TextTable;
import dev.dimload.feed.CalendarFeed;
import dev.dimload.feed.FactFeed;
import dev.dimload.feed.Feed;
import dev.dimload.feed.file.Feeds;
import dev.dimload.ledger.Ledger;
import dev.dimload.ledger.LoadJson;
import dev.dimload.ledger.LoadRecord;
import dev.dimload.ledger.Repairs;
import dev.dimload.ledger.Status;
import dev.dimload.load.UnreadHeaders;
import dev.dimload.problem.WrongSetup;
import dev.dimload.value.MessageText;
import java.io.IOException;
import java.io.PrintStream;
import java.io.StringWriter;
import java.nio.file.Files;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.ParentCommand;

/** {@code dimload status}. */
@Command(name = "status", description = "Show what needs attention, each feed's last load, and the recent loads.")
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

    @Option(names = "--check", description = "Print only what needs attention, and exit with 1 if anything does.")
    private boolean check;

    @Override
    public Integer call() throws IOException {
        if (limit < 0) {
            throw new WrongSetup("--limit must be 0 or more");
        }
        Feeds.Reload feeds = Feeds.readSound(dimload.home().resolve("routes"), dimload.env());
        if (name != null && feeds.mistakes().stream().noneMatch(mistake -> name.equals(mistake.feed()))) {
            feeds.feeds().named(name);
        }
        try (Workspace workspace = dimload.workspace()) {
            Overview overview = overview(workspace, feeds);
            print(overview);
            if (feeds.feeds().all().isEmpty() && feeds.mistakes().isEmpty()) {
                dimload.terminal().err().println(dimload.noFeeds());
            }
            if (check) {
                return overview.attention().concerns().isEmpty() ? 0 : 1;
            }
            if (overview.attention().databaseProblem() != null) {
                throw overview.attention().databaseProblem();
            }
            if (!feeds.mistakes().isEmpty()) {
                throw new WrongSetup(String.join("\n", feeds.problems()));
            }
            return 0;
        }
    }

    private Overview overview(Workspace workspace, Feeds.Reload feeds) {
        Attention.Sources sources = new Attention.Sources(
                feeds, workspace.inboxes(), RunState.read(workspace.inboxes()), Instant.now(), name);
        // A look from the wrong folder should not create a database there.
        boolean unused = feeds.feeds().all().isEmpty()
                && workspace.database().embedded()
                && Files.notExists(dimload.home().resolve(".dimload"));
        Attention attention = unused ? Attention.withoutLedger(sources) : Attention.of(sources, workspace::read);
        String database = workspace.database().describe();
        if (unused || attention.databaseProblem() != null) {
            return new Overview(database, attention, List.of(), List.of(), List.of());
        }
        List<Overview.FeedLine> lines = feeds.feeds().all().stream()
                .filter(feed -> name == null || name.equals(feed.name()))
                .map(feed -> Overview.FeedLine.of(feed, attention))
                .toList();
        return workspace.read(session -> new Overview(
                database,
                attention,
                lines,
                new Ledger(session).recent(name, limit),
                new Repairs(session).recent(name, limit)));
    }

    private void print(Overview overview) throws IOException {
        PrintStream out = dimload.terminal().out();
        List<Concern> concerns = overview.attention().concerns();
        if (json) {
            out.println(overview.json());
        } else if (!check) {
            printTables(overview, out);
            printRemarks(overview.loads(), concerns, out);
            out.println();
            ConcernPrinter.print(concerns, out);
        } else if (!concerns.isEmpty()) {
            ConcernPrinter.print(concerns, out);
        }
    }

    private static void printTables(Overview overview, PrintStream out) {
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
        for (FeedCondition feed : overview.attention().feeds()) {
            feed.waiting().stream()
                    .filter(file -> file.marker() != null)
                    .findFirst()
                    .ifPresent(file -> out.printf(
                            "%n%s%n",
                            MessageText.line(feed.feed().name() + "/" + file.name() + " waits for " + file.marker())));
        }
    }

    /** New columns, and the reasons of the failures that are no longer open. */
    private static void printRemarks(List<LoadRecord> loads, List<Concern> concerns, PrintStream out) {
        for (LoadRecord load : loads) {
            boolean open = concerns.stream().anyMatch(concern -> concern.isAbout(load));
            Optional<String> remark = load.status() == Status.FAILED && !open
                    ? Optional.of(OpenFailures.reason(load))
                    : UnreadHeaders.noteOf(load);
            remark.ifPresent(text -> out.printf(
                    "%nLoad %d, %s, %s:%n  %s%n",
                    load.id(), file(load), load.status().label(), MessageText.line(text)));
        }
    }

    private static TextTable feedTable(List<Overview.FeedLine> feeds) {
        TextTable table = new TextTable(List.of("feed", "table", "last load (UTC)", "status", "waiting", "failed"))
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
    record Overview(
            String database,
            Attention attention,
            List<FeedLine> feeds,
            List<LoadRecord> loads,
            List<Repairs.Repair> repairs) {
        /** One feed. A file that is being loaded counts as waiting. */
        record FeedLine(Feed feed, @Nullable LoadRecord lastLoad, long waitingFiles, long failedFiles) {

            static FeedLine of(Feed feed, Attention attention) {
                return attention.feeds().stream()
                        .filter(condition -> condition.feed().name().equals(feed.name()))
                        .map(condition -> new FeedLine(
                                feed, condition.lastLoad(), condition.waiting().size(), condition.failedFiles()))
                        .findFirst()
                        .orElse(new FeedLine(feed, null, 0, 0));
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
                json.writeArrayFieldStart("attention");
                for (Concern concern : attention.concerns()) {
                    write(json, concern);
                }
                json.writeEndArray();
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

        private static void write(JsonGenerator json, Concern concern) throws IOException {
            json.writeStartObject();
            json.writeStringField("kind", concern.kind().label());
            json.writeStringField("feed", concern.feed());
            json.writeStringField("subject", concern.subject());
            json.writeStringField("cause", concern.cause());
            json.writeStringField("advice", concern.advice());
            json.writeObjectField("load_id", concern.load());
            json.writeEndObject();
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
