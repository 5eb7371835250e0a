package dev.dimload.load;

import dev.dimload.history.Outcome;
import dev.dimload.source.SourceRow;
import org.jspecify.annotations.Nullable;

/** A cell that makes its row a bad one. */
public final class BadCell extends Exception {
    private static final long serialVersionUID = 1L;

    private final String column;
    private final @Nullable String value;

    public BadCell(String column, @Nullable String value, String reason) {
        super(reason, null, false, false);
        this.column = column;
        this.value = value;
    }

    public Rejection in(SourceRow row, String key) {
        return new Rejection(Outcome.REJECTED, row.line(), key, column, value, String.valueOf(getMessage()));
    }
}
