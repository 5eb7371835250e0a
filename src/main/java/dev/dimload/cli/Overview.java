package dev.dimload.cli;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import dev.dimload.feed.CalendarFeed;
import dev.dimload.feed.FactFeed;
import dev.dimload.feed.Feed;
import dev.dimload.feed.RowFeed;
import dev.dimload.ledger.Ledger;
import dev.dimload.ledger.LoadJson;
import dev.dimload.ledger.LoadRecord;
import java.io.IOException;
import java.io.StringWriter;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What {@code status} tells. The loads are the newest first. */
record Overview(String database, List<Item> feeds, List<LoadRecord> loads) {

    /** One feed. A file that is being loaded counts as waiting. */
    record Item(Feed feed, @Nullable LoadRecord lastLoad, long waitingFiles, long failedFiles) {

        static Item of(Workspace workspace, Feed feed) {
            if (!(feed instanceof RowFeed rows)) {
                return new Item(feed, null, 0, 0);
            }

            return new Item(
                    feed,
                    workspace.read(session -> new Ledger(session).recent(feed.name(), 1)).stream()
                            .findFirst()
                            .orElse(null),
                    workspace.inboxes().waitingNames(rows).size(),
                    workspace.inboxes().of(feed.name()).failedFiles());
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
            for (Item item : feeds) {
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
