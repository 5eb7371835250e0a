package dev.dimload.source;

import dev.dimload.value.Roundings;
import java.util.NoSuchElementException;
import org.jspecify.annotations.Nullable;

/** A base for the rows of a format, which then only has to read one row at a time. */
public abstract class AbstractRows implements Rows {
    private final Header header;
    private final Roundings roundings = new Roundings();
    private @Nullable SourceRow next;
    private boolean ended;

    protected AbstractRows(Header header) {
        this.header = header;
    }

    /** The next row, or null at the end. It is not called again after that. */
    protected abstract @Nullable SourceRow readRow();

    @Override
    public final boolean hasNext() {
        if (next == null && !ended) {
            next = readRow();
            ended = next == null;
        }
        return !ended;
    }

    @Override
    public final SourceRow next() {
        SourceRow row = hasNext() ? next : null;
        if (row == null) {
            throw new NoSuchElementException();
        }
        next = null;
        return row;
    }

    @Override
    public final Header header() {
        return header;
    }

    @Override
    public final Roundings roundings() {
        return roundings;
    }
}
