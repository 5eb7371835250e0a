package dev.dimload.action.erase;

import static java.util.stream.Collectors.toSet;

import dev.dimload.action.erase.TransformLineage.Sources;
import dev.dimload.action.erase.TransformTrials.Result;
import dev.dimload.dimension.table.ErasedMembers.Erased;
import dev.dimload.source.SourceRow;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.commons.lang3.Strings;

/**
 * Decides which cells of the erased members' rows in one file go under a transform, which can filter by any cell or make
 * another column of it. A cell goes only if the result stays the same in all but the erased values.
 */
final class TransformScrubber {
    private final TransformLineage lineage;
    private final RowScrubber scrubber;
    private final List<SourceRow> rows;
    private final Optional<Result> unedited;

    /** By the slots that are erased, which most members share. */
    private final Map<Set<Integer>, Sources> sourcesBySlots = new HashMap<>();

    /** {@code rows} are all those of the erased members. */
    TransformScrubber(TransformLineage lineage, RowScrubber scrubber, List<SourceRow> rows) {
        this.lineage = lineage;
        this.scrubber = scrubber;
        this.rows = rows;
        this.unedited = trial(CellEdits.NONE);
    }

    /** {@code whole} is what the transform makes of the file as it is. */
    InputScan choose(InputScan scan, Result whole) {
        CellEdits wanted = editsOf(Sources::likely);
        CellEdits harmless = harmless(wanted);
        CellEdits needed = wanted.without(harmless);
        if (rows.stream()
                .anyMatch(row -> needed.hasAny(row.line(), sourcesOf(row).likely()))) {
            return scan.with(harmless, "the transform needs such a value for what is not erased");
        }
        boolean isAllBlank =
                needed.isEmpty() && rows.stream().map(this::memberOf).allMatch(Erased::coversAll);
        if (!isAllBlank && erasedValues(harmless).findAny().isPresent()) {
            // What is left may be a constant, or have been chosen by a condition that no trial has met.
            harmless = harmless(editsOf(Sources::all));
        }
        boolean foundAllRows = unedited.filter(
                        made -> made.memberRows().size() >= whole.memberRows().size())
                .isPresent();
        return foundAllRows && (isAllBlank || !stillGivesOwnValues(harmless))
                ? scan.with(harmless, scan.obstacle())
                : scan.with(harmless, "the transform hides which cells its values come from");
    }

    private CellEdits editsOf(Function<Sources, Set<Integer>> positions) {
        return new CellEdits(rows.stream()
                .flatMap(row -> scrubber.edits(row, memberOf(row), positions.apply(sourcesOf(row))).stream())
                .toList());
    }

    /** The transform may leave the member's own rows out, so others stand in for them, under its key. */
    private Sources sourcesOf(SourceRow row) {
        return sourcesBySlots.computeIfAbsent(
                memberOf(row).blanking().blanks().keySet(),
                slots -> lineage.erasedSources(Stream.concat(
                                Stream.of(row), lineage.samples().stream().map(other -> scrubber.withKeyOf(row, other)))
                        .toList()));
    }

    /** Column by column. A filter that a blank would not pass may let a filler through. */
    private CellEdits harmless(CellEdits wanted) {
        if (keepsResult(wanted)) {
            return wanted;
        }
        // The transform never sees the misshapen rows, whose cells become marks.
        CellEdits harmless = wanted.only(cell -> !cell.text().isEmpty());
        for (int position : wanted.positions()) {
            CellEdits column = wanted.only(
                    cell -> cell.position() == position && cell.text().isEmpty());
            harmless = Stream.of(column, column.asFillers())
                    .map(harmless::and)
                    .filter(this::keepsResult)
                    .findFirst()
                    .orElse(harmless);
        }
        return harmless;
    }

    private boolean keepsResult(CellEdits edits) {
        return unedited.isPresent() && trial(edits).map(Result::unerased).equals(unedited.map(Result::unerased));
    }

    /** A constant, a default and the time of day are the transform's own, and tell nothing of the member. */
    private boolean stillGivesOwnValues(CellEdits edits) {
        Set<String> earlier = erasedValues(edits).collect(toSet());
        lineage.trials().letTimePass();
        return erasedValues(edits)
                .filter(earlier::contains)
                .anyMatch(value -> !Strings.CI.contains(lineage.sql(), value));
    }

    private Stream<String> erasedValues(CellEdits edits) {
        return trial(edits).stream()
                .flatMap(Result::erasedValues)
                .filter(value -> value.codePoints().anyMatch(Character::isLetterOrDigit));
    }

    private Optional<Result> trial(CellEdits edits) {
        return lineage.trials().run(lineage.file(), edits.applyTo(rows));
    }

    private Erased memberOf(SourceRow row) {
        return scrubber.memberOf(row).orElseThrow();
    }
}
