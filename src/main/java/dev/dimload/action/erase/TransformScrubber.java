package dev.dimload.action.erase;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;

import dev.dimload.action.erase.TransformTrials.Result;
import dev.dimload.dimension.table.ErasedMembers.Erased;
import dev.dimload.source.Rows;
import dev.dimload.source.SourceRow;
import dev.dimload.value.CellText;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Decides which of the cells that an erasure wants can go from one file under a transform, which may filter by any cell or
 * make another column of it. A cell goes only if the result stays the same in all but the erased values.
 */
final class TransformScrubber {
    private final TransformTrials trials;
    private final Rows file;
    private final SlotLineage lineage;
    private final List<SourceRow> rows;
    private final Optional<Result> unedited;

    /** {@code rows} are all those of the erased members. */
    TransformScrubber(TransformTrials trials, Rows file, SlotLineage lineage, List<SourceRow> rows) {
        this.trials = trials;
        this.file = file;
        this.lineage = lineage;
        this.rows = rows;
        this.unedited = trials.run(file, rows);
    }

    /** {@code whole} is what the transform makes of the file as it is. */
    InputScan narrow(InputScan scan, Result whole) {
        CellEdits marks = scan.edits().only(cell -> !cell.text().isEmpty());
        CellEdits wanted = scan.edits().only(cell -> cell.text().isEmpty());
        CellEdits going = keepsResult(wanted) ? wanted : goingByColumn(wanted);
        // The transform never sees the misshapen rows, whose cells become marks.
        InputScan narrowed = scan.withEdits(going.and(marks));
        if (givesValuesAway(wanted.outside(going))) {
            return narrowed.hinderedBy("the transform needs such a value for what is not erased");
        }
        boolean foundAllRows = unedited.filter(
                        made -> made.memberRows().size() >= whole.memberRows().size())
                .isPresent();
        return foundAllRows ? narrowed : narrowed.hinderedBy("the transform hides which rows are the member's");
    }

    /** A filter that a blank would not pass may let a filler through. */
    private CellEdits goingByColumn(CellEdits wanted) {
        CellEdits going = CellEdits.NONE;
        for (int position : wanted.positions()) {
            CellEdits column = wanted.only(cell -> cell.position() == position);
            going = Stream.of(column, column.asFillers())
                    .map(going::and)
                    .filter(this::keepsResult)
                    .findFirst()
                    .orElse(going);
        }
        return going;
    }

    private boolean keepsResult(CellEdits edits) {
        return unedited.isPresent()
                && trials.run(file, edits.applyTo(rows)).map(Result::unerased).equals(unedited.map(Result::unerased));
    }

    /** A cell does not that a column which is not erased holds anyway, as the town in an erased address. */
    private boolean givesValuesAway(CellEdits staying) {
        Map<Long, SourceRow> byLine = rows.stream().collect(toMap(SourceRow::line, row -> row, (one, other) -> one));
        return staying.cells().stream()
                .filter(cell -> lineage.ofErased(cell.member())
                        .anyMatch(column -> column.tellingSources().contains(cell.position())))
                .anyMatch(cell -> !isStored(
                        cell.member(), requireNonNull(byLine.get(cell.line())).cells()[cell.position()]));
    }

    private boolean isStored(Erased member, @Nullable String cell) {
        return unedited.stream()
                .flatMap(made -> made.memberRows().stream())
                .filter(row -> row.member().equals(member))
                .flatMap(row -> row.unerased().stream())
                .anyMatch(CellText.trim(Objects.toString(cell, ""))::equalsIgnoreCase);
    }
}
