package dev.dimload.load;

import dev.dimload.source.ExpectedHeader;
import dev.dimload.source.Rows;
import java.util.Iterator;
import java.util.List;

/** A load into a dimension or a fact table, as the routes that they share see it. */
public interface TableLoad {
    /** The headers that the feed reads. */
    List<ExpectedHeader> wanted();

    /** True at first unless the file is skipped, and again when a pass has met a key twice. */
    boolean needsPass();

    /** The rows as typed chunks, for the splitter. */
    Iterator<?> chunks(Rows rows, ChunkReader reading);

    /** Gives back the memory that it shares with other loads. */
    default void close() {}
}
