package dev.dimload.action.erase;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;

import dev.dimload.dimension.table.ErasedMembers;
import dev.dimload.history.Values;
import dev.dimload.source.SourceRow;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** The cells of a file that an erasure overwrites. */
record CellEdits(List<Cell> cells) {
    static final CellEdits NONE = new CellEdits(List.of());

    /** For a cell that must not be empty. It fits a field of any width. */
    static final String FILLER = "*";

    /** {@code text} is empty, the filler, or the mark of an erased value. */
    record Cell(ErasedMembers.Erased member, long line, int position, String text) {
        private Cell with(String other) {
            return new Cell(member, line, position, other);
        }
    }

    boolean isEmpty() {
        return cells.isEmpty();
    }

    /** The keys of those whose cells these are. */
    Set<Values> members() {
        return cells.stream().map(cell -> cell.member().key()).collect(toSet());
    }

    List<Integer> positions() {
        return cells.stream().map(Cell::position).distinct().sorted().toList();
    }

    CellEdits only(Predicate<Cell> wanted) {
        return new CellEdits(cells.stream().filter(wanted).toList());
    }

    CellEdits asFillers() {
        return new CellEdits(cells.stream().map(cell -> cell.with(FILLER)).toList());
    }

    /** Those at other positions than the others. */
    CellEdits outside(CellEdits others) {
        List<Integer> taken = others.positions();
        return only(cell -> !taken.contains(cell.position()));
    }

    CellEdits and(CellEdits others) {
        return new CellEdits(
                Stream.concat(cells.stream(), others.cells.stream()).toList());
    }

    /** The new texts by line and position. */
    Map<Long, Map<Integer, String>> byLine() {
        return cells.stream().collect(groupingBy(Cell::line, toMap(Cell::position, Cell::text)));
    }

    /** The rows as they would read with these cells overwritten. */
    List<SourceRow> applyTo(List<SourceRow> rows) {
        Map<Long, Map<Integer, String>> texts = byLine();
        return rows.stream()
                .map(row -> applyTo(row, texts.getOrDefault(row.line(), Map.of())))
                .toList();
    }

    private static SourceRow applyTo(SourceRow row, Map<Integer, String> texts) {
        SourceRow edited = row;
        for (Map.Entry<Integer, String> text : texts.entrySet()) {
            edited = edited.withCell(text.getKey(), text.getValue());
        }
        return edited;
    }
}
