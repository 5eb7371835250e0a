package dev.dimload.action;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toMap;

import dev.dimload.source.Rows;
import dev.dimload.source.SourceRow;
import dev.dimload.value.Notation;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The cells of a file that an erasure overwrites. */
record Blanks(List<Cell> cells) {
    static final Blanks NONE = new Blanks(List.of());

    /** {@code text} is empty, or the mark of an erased value. */
    record Cell(long line, int position, String value, String text) {}

    boolean isEmpty() {
        return cells.isEmpty();
    }

    List<Integer> positions() {
        return cells.stream().map(Cell::position).distinct().sorted().toList();
    }

    Blanks only(Predicate<Cell> wanted) {
        return new Blanks(cells.stream().filter(wanted).toList());
    }

    Blanks asMarks() {
        return new Blanks(cells.stream()
                .map(cell -> new Cell(cell.line(), cell.position(), cell.value(), ErasedText.MARK))
                .toList());
    }

    Blanks and(Blanks others) {
        return new Blanks(Stream.concat(cells.stream(), others.cells.stream()).toList());
    }

    /** The new texts by line and position. */
    Map<Long, Map<Integer, String>> byLine() {
        return cells.stream().collect(groupingBy(Cell::line, toMap(Cell::position, Cell::text)));
    }

    /** Some of a file's rows, as they would read with these cells overwritten. */
    Rows applyTo(Rows file, Iterator<SourceRow> rows) {
        Map<Long, Map<Integer, String>> texts = byLine();
        return new Rows(file.header()) {
            @Override
            protected @Nullable SourceRow readNext() {
                if (!rows.hasNext()) {
                    return null;
                }
                SourceRow row = rows.next();
                @Nullable String[] own = row.cells().clone();
                texts.getOrDefault(row.line(), Map.of()).forEach((position, text) -> own[position] = text);
                return row.withCells(own);
            }

            @Override
            public Notation notation(int position) {
                return file.notation(position);
            }

            @Override
            public String place(long line) {
                return file.place(line);
            }

            @Override
            public void close() {}
        };
    }
}
