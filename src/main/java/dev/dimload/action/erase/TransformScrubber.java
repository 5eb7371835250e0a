package dev.dimload.action.erase;

import dev.dimload.action.erase.CellEdits.Cell;
import dev.dimload.action.erase.TransformTrials.Result;
import dev.dimload.source.Rows;
import dev.dimload.source.SourceRow;
import dev.dimload.value.CellText;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Decides which of the cells that an erasure wants can go from one file under a transform, which may filter by any cell or
 * make another column of it. A cell goes only if the result stays the same in all but the erased values.
 */
final class TransformScrubber {
    /** Each takes a run of the transform, which every later load would pay. */
    private static final int MOST_SINGLE_CELLS = 100;

    private final TransformTrials trials;
    private final Rows file;
    private final SlotLineage lineage;
    private final List<SourceRow> rows;
    private final Optional<Result> unedited;
    private CellEdits going = CellEdits.NONE;

    /** {@code rows} include all those of the erased members. */
    TransformScrubber(TransformTrials trials, Rows file, SlotLineage lineage, List<SourceRow> rows) {
        this.trials = trials;
        this.file = file;
        this.lineage = lineage;
        this.rows = rows;
        this.unedited = trials.run(file, rows);
    }

    InputScan narrow(InputScan scan) {
        // The transform never sees the misshapen rows, whose cells become marks.
        CellEdits marks = scan.edits().only(cell -> !cell.text().isEmpty());
        boolean keepsTellingCell =
                !takeAllTelling(scan.edits().only(cell -> cell.text().isEmpty()));
        InputScan narrowed = scan.withEdits(going.and(marks));
        return keepsTellingCell
                ? narrowed.hinderedBy("the transform needs such a value to keep its row, or for another column")
                : narrowed;
    }

    /** All at once, else by column, else one by one. Tells whether every cell has gone that gives an erased value away. */
    private boolean takeAllTelling(CellEdits wanted) {
        if (take(wanted)) {
            return true;
        }
        List<Cell> telling = new ArrayList<>();
        for (int position : wanted.positions()) {
            CellEdits column = wanted.only(cell -> cell.position() == position);
            if (!takeOrMask(column)) {
                column.cells().stream().filter(this::isTelling).forEach(telling::add);
            }
        }
        long taken = telling.stream()
                .limit(MOST_SINGLE_CELLS)
                .filter(cell -> takeOrMask(new CellEdits(List.of(cell))))
                .count();
        return taken == telling.size();
    }

    private boolean takeOrMask(CellEdits edits) {
        return take(edits) || take(edits.masked());
    }

    private boolean take(CellEdits edits) {
        CellEdits all = going.and(edits);
        boolean keepsResult = unedited.isPresent()
                && trials.run(file, all.applyTo(rows)).map(Result::unerased).equals(unedited.map(Result::unerased));
        going = keepsResult ? all : going;
        return keepsResult;
    }

    /** A cell gives nothing away if another column has the same text, as with the town of an erased address. */
    private boolean isTelling(Cell cell) {
        return lineage.ofErased(cell.member())
                        .anyMatch(column -> column.tellingSources().contains(cell.position()))
                && unedited.stream()
                        .flatMap(made -> made.memberRows().stream())
                        .filter(row -> row.member().equals(cell.member()))
                        .flatMap(row -> row.unerased().stream())
                        .noneMatch(CellText.trim(cell.old())::equalsIgnoreCase);
    }
}
