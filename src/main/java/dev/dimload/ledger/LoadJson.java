package dev.dimload.ledger;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.dimload.history.Outcome;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.util.Objects;

/** A load as the one JSON object that scripts and listeners get. */
public final class LoadJson {
    private LoadJson() {}

    public static String of(LoadRecord load) {
        StringWriter text = new StringWriter();
        try (JsonGenerator json = EntryWriter.JSON.createGenerator(text)) {
            json.writeStartObject();
            writeFields(json, load);
            json.writeEndObject();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return text.toString();
    }

    public static void writeFields(JsonGenerator json, LoadRecord load) throws IOException {
        json.writeStringField("feed", load.feed());
        json.writeStringField("file", load.name());
        json.writeObjectField("load_id", load.id() == LoadRecord.DRY_RUN ? null : load.id());
        json.writeStringField("status", load.status().label());
        json.writeStringField("error", load.error());
        EffectiveTime effective = load.effective();
        json.writeStringField("effective_at", effective == null ? null : Objects.toString(effective.time(), null));
        json.writeStringField(
                "dated_by", effective == null ? null : effective.origin().label());
        json.writeObjectFieldStart("counts");
        json.writeNumberField("read", load.counts().read());
        for (Outcome outcome : Outcome.values()) {
            json.writeNumberField(outcome.label(), load.counts().of(outcome));
        }
        json.writeEndObject();
        json.writeFieldName("notes");
        json.writeArray(load.notes().toArray(String[]::new), 0, load.notes().size());
    }
}
