package dev.dimload.source;

import dev.dimload.value.Notation;
import java.util.Iterator;

/** A source's rows, streamed to one thread at a time. A fault of the whole source is thrown as a {@code Refusal}. */
public interface Rows extends Iterator<SourceRow>, AutoCloseable {
    Header header();

    /** How the cells at this position of the header are written. */
    Notation notation(int position);

    /** A row's {@link SourceRow#line()} as messages name it. */
    String place(long line);

    /** How much of the file on disk has been read, or 0 for a query. Any thread may ask. */
    long bytesRead();

    /** Whether reading uses the load's own connection, and so cannot overlap with its other work. */
    boolean sharesConnection();

    @Override
    void close();
}
