package dev.dimload.history;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** When a version was valid. {@code to} is null while it is open, and both times are null where a table has none. */
public record Period(@Nullable Instant from, @Nullable Instant to, boolean current) {

    public boolean isEmpty() {
        return from != null && from.equals(to);
    }

    public Instant start() {
        return from == null ? Instant.MIN : from;
    }

    public Instant end() {
        return to == null ? Instant.MAX : to;
    }

    Period closedAt(@Nullable Instant time) {
        return new Period(from, time, false);
    }

    public Period emptied() {
        return closedAt(from);
    }

    boolean contains(Instant time) {
        return !time.isBefore(start()) && time.isBefore(end());
    }

    boolean overlaps(Period other) {
        return start().isBefore(other.end()) && other.start().isBefore(end());
    }
}
