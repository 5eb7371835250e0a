package dev.dimload.history;

import java.time.Instant;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** How a table dates its versions: each function gives a time as its column would hold it, or null for no column. */
public record Validity(
        @Nullable UnaryOperator<Instant> from, @Nullable UnaryOperator<Instant> to) {

    public boolean isKept() {
        return from != null && to != null;
    }

    public @Nullable Instant start(Instant time) {
        return from == null ? null : from.apply(time);
    }

    public @Nullable Instant end(Instant time) {
        return to == null ? null : to.apply(time);
    }
}
