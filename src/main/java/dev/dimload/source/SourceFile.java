package dev.dimload.source;

import dev.dimload.feed.RowSettings;
import dev.dimload.source.Header.ExpectedHeader;
import java.nio.file.Path;
import java.util.List;

/**
 * A file to read.
 *
 * @param size how many of its bytes count; what a sender adds later is not read
 * @param isQueryResult whether dimload wrote it itself, from the rows of the feed's query
 * @param expected empty where the names are not known, and the header is found by its shape
 */
public record SourceFile(
        Path path, String name, long size, RowSettings settings, List<ExpectedHeader> expected, boolean isQueryResult) {
    public SourceFile(Path path, String name, long size, RowSettings settings, List<ExpectedHeader> expected) {
        this(path, name, size, settings, expected, false);
    }
}
