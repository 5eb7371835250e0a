package dev.dimload.history;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A row to insert, where {@code before} is null, or to update. */
public record Edit(@Nullable Version before, Version after) {
    public enum Operation {
        INSERT,
        /** Ends an open version. Its values may change with that. */
        CLOSE,
        /** Changes values, and no dates. */
        OVERWRITE,
        /** Moves, empties or reopens a version, or fills in a placeholder. */
        REWRITE
    }

    public Operation operation() {
        if (before == null) {
            return Operation.INSERT;
        }
        if (before.inferred()
                || !Objects.equals(before.period().from(), after.period().from())) {
            return Operation.REWRITE;
        }
        if (before.period().equals(after.period())) {
            return Operation.OVERWRITE;
        }
        return before.period().current() && !after.period().current() ? Operation.CLOSE : Operation.REWRITE;
    }
}
