package dev.dimload.action;

import dev.dimload.action.InputScrubber.Scan;
import dev.dimload.action.TransformTrials.Result;
import dev.dimload.dimension.table.ErasedMembers.Erased;
import dev.dimload.source.Rows;
import dev.dimload.source.SourceRow;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.commons.lang3.Strings;

/**
 * Decides which cells of the erased members' rows in one file go under a transform, which can filter by any cell or make
 * another column of it. A cell goes only if the result stays the same in all but the erased values.
 */
final class TransformScrubber {
    private final TransformTrials trials;
    private final Rows file;
    private final RowScrubber scrubber;
    private final List<SourceRow> samples;
    private final String sql;
    private final List<SourceRow> own = new ArrayList<>();

    /** By the slots that are erased, which most members share. */
    private final Map<Set<Integer>, Set<Integer>> erasedSources = new HashMap<>();

    /** It reads the file to its end. {@code samples} are some of its rows. */
    TransformScrubber(TransformTrials trials, Rows file, RowScrubber scrubber, List<SourceRow> samples, String sql) {
        this.sql = sql;
        this.trials = trials;
        this.file = file;
        this.scrubber = scrubber;
        this.samples = samples;
        file.forEachRemaining(row -> scrubber.memberOf(row).ifPresent(member -> own.add(row)));
    }

    /** {@code whole} is what the transform makes of the file as it is. */
    Scan choose(Scan scan, Result whole) {
        Blanks wanted = new Blanks(own.stream()
                .flatMap(row -> scrubber.blanks(row, memberOf(row), sourcesFor(row)).stream())
                .toList());
        Blanks harmless = harmless(wanted);
        Blanks needed = wanted.without(harmless);
        if (own.stream().anyMatch(row -> needed.hasAny(row.line(), sourcesFor(row)))) {
            return scan.with(harmless, "the transform needs such a value for what is not erased");
        }
        boolean foundAllRows = trial(Blanks.NONE)
                .filter(made -> made.memberRows() >= whole.memberRows())
                .isPresent();
        boolean isAllBlank =
                needed.isEmpty() && own.stream().map(this::memberOf).allMatch(Erased::coversAll);
        return foundAllRows && (isAllBlank || !stillGivesValues(harmless))
                ? scan.with(harmless, scan.obstacle())
                : scan.with(harmless, "the transform hides which cells its values come from");
    }

    /** The transform may leave the member's own rows out, so others stand in for them, under its key. */
    private Set<Integer> sourcesFor(SourceRow row) {
        Erased member = memberOf(row);
        return erasedSources.computeIfAbsent(
                member.blanking().blanks().keySet(),
                slots -> new TransformLineage(trials, file)
                        .erasedSources(
                                Stream.concat(
                                                Stream.of(row),
                                                samples.stream().map(other -> scrubber.withKeyOf(row, other)))
                                        .toList(),
                                sql));
    }

    /** Column by column. A filter that a blank would not pass may let a filler through. */
    private Blanks harmless(Blanks wanted) {
        Optional<Long> before = trial(Blanks.NONE).map(Result::unerased);
        Predicate<Blanks> keepsResult = blanks ->
                before.isPresent() && trial(blanks).map(Result::unerased).equals(before);
        if (keepsResult.test(wanted)) {
            return wanted;
        }
        // The transform never sees the misshapen rows, whose cells become marks.
        Blanks harmless = wanted.only(cell -> !cell.text().isEmpty());
        for (int position : wanted.positions()) {
            Blanks column = wanted.only(
                    cell -> cell.position() == position && cell.text().isEmpty());
            harmless = Stream.of(column, column.asFillers())
                    .map(harmless::and)
                    .filter(keepsResult)
                    .findFirst()
                    .orElse(harmless);
        }
        return harmless;
    }

    /** A constant, a default and the time of day are the transform's own, and tell nothing of the member. */
    private boolean stillGivesValues(Blanks blanks) {
        List<String> values = trial(blanks).map(Result::erased).orElse(List.of());
        trials.letTimePass();
        return trial(blanks).stream()
                .flatMap(later -> later.erased().stream())
                .filter(values::contains)
                .filter(value -> value.codePoints().anyMatch(Character::isLetterOrDigit))
                .anyMatch(value -> !Strings.CI.contains(sql, value));
    }

    private Optional<Result> trial(Blanks blanks) {
        return trials.run(file, blanks.applyTo(own));
    }

    private Erased memberOf(SourceRow row) {
        return scrubber.memberOf(row).orElseThrow();
    }
}
