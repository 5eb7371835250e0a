package dev.dimload.source;

import dev.dimload.value.Notation;
import dev.dimload.value.Roundings;
import java.util.Iterator;
import java.util.List;

/** A source's rows, streamed to one thread at a time. A fault of the whole source is thrown as a {@code Refusal}. */
public interface Rows extends Iterator<SourceRow>, AutoCloseable {
    Header header();

    /** How the cells at this position of the header are written. */
    Notation notation(int position);

    /** A row's {@link SourceRow#line()} as messages name it. */
    String place(long line);

    /** How much of the file on disk has been read, or 0 for a query. Any thread may ask. */
    default long bytesRead() {
        return 0;
    }

    /** Whether reading uses the load's own connection, and so cannot overlap with its other work. */
    default boolean sharesConnection() {
        return false;
    }

    /** How the text ended, which is known once the last row has been taken. */
    default TextEnd textEnd() {
        return TextEnd.OTHER;
    }

    /**
     * The counter of the values that were rounded to fit their column. Rows that report it in their notes return the
     * same one each time.
     */
    default Roundings roundings() {
        return new Roundings();
    }

    /** Sentences for the load's notes, which are complete once the last row has been taken and typed. */
    default List<String> notes() {
        return roundings().notes();
    }

    @Override
    void close();
}
