package dev.dimload.source;

import dev.dimload.value.Notation;
import org.jspecify.annotations.Nullable;

/**
 * One row, before its cells are cleaned or typed.
 *
 * @param line where the row starts, as an editor numbers it; for a query, the row's number
 * @param cells at least one for each name of the header, even where the row is too short; not copied
 * @param problem why the row is bad whatever its values, as in "has 2 cells, but the header has 3"
 * @param notations by position, for the cells that are not written as {@link Rows#notation} says, such as a number of
 *     JSON among texts; not copied
 */
@SuppressWarnings("ArrayRecordComponent")
public record SourceRow(
        long line,
        @Nullable String[] cells,
        @Nullable String problem,
        @Nullable Notation @Nullable [] notations) {
    public SourceRow(long line, @Nullable String[] cells, @Nullable String problem) {
        this(line, cells, problem, null);
    }

    /** How the cell at this position is written, given how its column's cells usually are. */
    public Notation notation(int position, Notation usual) {
        Notation own = notations == null || position < 0 || position >= notations.length ? null : notations[position];
        return own == null ? usual : own;
    }

    public SourceRow withCell(int position, @Nullable String text) {
        @Nullable String[] others = cells.clone();
        others[position] = text;
        return withCells(others);
    }

    public SourceRow withCells(@Nullable String[] others) {
        return new SourceRow(line, others, problem, notations);
    }

    public SourceRow withProblem(String reason) {
        return new SourceRow(line, cells, reason, notations);
    }
}
