package dev.dimload.action;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toMap;

import dev.dimload.source.SourceRow;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The cells of a file that an erasure overwrites. */
record Blanks(List<Cell> cells) {
    static final Blanks NONE = new Blanks(List.of());

    /** For a cell that must not be empty. It fits a field of any width. */
    static final String FILLER = "*";

    /** {@code text} is empty, the filler, or the mark of an erased value. */
    record Cell(long line, int position, String text) {
        private Cell with(String other) {
            return new Cell(line, position, other);
        }
    }

    static SourceRow with(SourceRow row, int position, @Nullable String text) {
        @Nullable String[] cells = row.cells().clone();
        cells[position] = text;
        return row.withCells(cells);
    }

    boolean isEmpty() {
        return cells.isEmpty();
    }

    List<Integer> positions() {
        return cells.stream().map(Cell::position).distinct().sorted().toList();
    }

    Blanks only(Predicate<Cell> wanted) {
        return new Blanks(cells.stream().filter(wanted).toList());
    }

    boolean hasAny(long line, Set<Integer> positions) {
        return cells.stream().anyMatch(cell -> cell.line() == line && positions.contains(cell.position()));
    }

    Blanks asFillers() {
        return new Blanks(cells.stream().map(cell -> cell.with(FILLER)).toList());
    }

    /** Whatever texts the others have. */
    Blanks without(Blanks others) {
        Set<Cell> gone = Set.copyOf(others.asFillers().cells);
        return only(cell -> !gone.contains(cell.with(FILLER)));
    }

    Blanks and(Blanks others) {
        return new Blanks(Stream.concat(cells.stream(), others.cells.stream()).toList());
    }

    /** The new texts by line and position. */
    Map<Long, Map<Integer, String>> byLine() {
        return cells.stream().collect(groupingBy(Cell::line, toMap(Cell::position, Cell::text)));
    }

    /** The rows as they would read with these cells overwritten. */
    List<SourceRow> applyTo(List<SourceRow> rows) {
        Map<Long, Map<Integer, String>> texts = byLine();
        List<SourceRow> edited = new ArrayList<>();
        for (SourceRow row : rows) {
            @Nullable String[] own = row.cells().clone();
            texts.getOrDefault(row.line(), Map.of()).forEach((position, text) -> own[position] = text);
            edited.add(row.withCells(own));
        }
        return edited;
    }
}
