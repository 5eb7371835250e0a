package dev.dimload.source;

import org.jspecify.annotations.Nullable;

/**
 * One row, before its cells are cleaned or typed.
 *
 * @param line where the row starts, as an editor numbers it; for a query, the row's number
 * @param cells at least one for each name of the header, even where the row is too short; not copied
 * @param problem why the row is bad whatever its values, as in "has 2 cells, but the header has 3"
 */
@SuppressWarnings("ArrayRecordComponent")
public record SourceRow(
        long line, @Nullable String[] cells, @Nullable String problem) {}
