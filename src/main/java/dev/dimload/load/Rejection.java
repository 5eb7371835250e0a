package dev.dimload.load;

import dev.dimload.history.Outcome;
import dev.dimload.problem.Refusal;
import dev.dimload.value.MessageText;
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

    public static Rejection duplicate(long line, String key, String winner) {
        return new Rejection(
                Outcome.DUPLICATE, line, key, null, null, "the same key comes again at " + winner + ", which wins");
    }

    /** For a feed that allows no duplicates. */
    public static Refusal keyTwice(String key, String first, String second) {
        return new Refusal("the key %s comes twice, at %s and at %s; remove the duplicate, or set on_duplicate: last"
                .formatted(MessageText.value(key), first, second));
    }

    String describe(String place) {
        return place + (key.isEmpty() ? "" : ", key " + MessageText.value(key))
                + (column == null ? "" : ", column " + column)
                + (value == null ? "" : ", value " + MessageText.value(value)) + ": " + reason;
    }
}
