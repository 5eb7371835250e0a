package dev.dimload.load;

import dev.dimload.feed.RowSettings;
import dev.dimload.history.Outcome;
import dev.dimload.problem.Refusal;
import dev.dimload.value.MessageText;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/** A row that is left out, as {@code REJECTED} or {@code DUPLICATE}, and why. */
public record Rejection(
        Outcome outcome,
        long line,
        String key,
        @Nullable String column,
        @Nullable String value,
        String reason) {

    public static Rejection ofRow(long line, String key, String reason) {
        return new Rejection(Outcome.REJECTED, line, key, null, null, reason);
    }

    /** For a row whose key comes again on a later line. It fails the file where the feed allows no duplicates. */
    public static Rejection duplicate(
            RowSettings settings, String key, long line, long laterLine, LongFunction<String> place) {
        if (settings.failOnDuplicate()) {
            throw new Refusal(
                    "the key %s comes twice, at %s and at %s; remove the duplicate, or set on_duplicate: last",
                    MessageText.value(key), place.apply(line), place.apply(laterLine));
        }
        String reason = "the same key comes again at " + place.apply(laterLine) + ", which wins";
        return new Rejection(Outcome.DUPLICATE, line, key, null, null, reason);
    }

    String describe(String place) {
        return place + (key.isEmpty() ? "" : ", key " + MessageText.value(key))
                + (column == null ? "" : ", column " + column)
                + (value == null ? "" : ", value " + MessageText.value(value)) + ": " + reason;
    }
}
