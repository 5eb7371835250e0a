package dev.dimload.action.erase;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;

import dev.dimload.dimension.table.ErasedMembers;
import dev.dimload.history.Values;
import dev.dimload.source.SourceRow;
import dev.dimload.value.CellText;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The cells of a file that an erasure overwrites. */
record CellEdits(List<Cell> cells) {
    static final CellEdits NONE = new CellEdits(List.of());

    private static final Pattern WORD = Pattern.compile("[*[^\\p{Punct} ]]+");

    /** {@code text} is empty, a mask, or the mark of an erased value. */
    record Cell(ErasedMembers.Erased member, long line, int position, String old, String text) {
        private Cell masked() {
            return new Cell(member, line, position, old, maskOf(old));
        }
    }

    /** For a cell that a filter needs filled, perhaps in a certain form: {@code *@*.*}. It is no longer than the cell. */
    private static String maskOf(String cell) {
        String mask = WORD.matcher(cell).replaceAll("*");
        return mask.contains("*") ? mask : "*";
    }

    /** False for a cell that is empty, or that an erasure may have overwritten. */
    static boolean holdsValue(@Nullable String cell) {
        return cell != null && isFilled(cell) && !maskOf(cell).equals(cell);
    }

    /** The same where no cell is ever masked. */
    static boolean isFilled(String cell) {
        return !CellText.isBlank(cell) && !CellText.trim(cell).equals(ErasedText.MARK);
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

    CellEdits masked() {
        return new CellEdits(cells.stream().map(Cell::masked).toList());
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
