package dev.dimload.action;

import com.dynatrace.hash4j.hashing.Hashing;
import dev.dimload.problem.Refusal;
import dev.dimload.source.Header.ExpectedHeader;
import dev.dimload.source.Rows;
import dev.dimload.source.SourceFile;
import dev.dimload.source.SourceRow;
import dev.dimload.source.query.Transform;
import dev.dimload.warehouse.Session;
import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Finds out by trial which cells of one file may be blanked under a transform, which can filter by any of them or make
 * another column of it. They may if its result stays the same in all but the erased values.
 */
final class TransformScrubber implements AutoCloseable {
    private final KeptInputs inputs;
    private final SourceFile source;
    private final List<ExpectedHeader> expected;
    private final BiFunction<Rows, List<String>, RowScrubber> scrubbers;
    private final ErasedText text;

    /** All trials share a transaction, and with it {@code now()}. */
    private final Session session;

    /** What the transform made of some rows: a digest of all that is not erased, and the values that are. */
    private record Result(long rows, long unerased, List<String> erased, List<String> dropped) {}

    TransformScrubber(
            KeptInputs inputs,
            SourceFile source,
            List<ExpectedHeader> expected,
            BiFunction<Rows, List<String>, RowScrubber> scrubbers,
            ErasedText text) {
        this.inputs = inputs;
        this.source = source;
        this.expected = expected;
        this.scrubbers = scrubbers;
        this.text = text;
        this.session = new Session(inputs.session().database());
    }

    /** {@code scanRows} gives the cells that should go, from the headers that the transform makes no use of. */
    InputScrubber.Scan scan(Function<List<String>, InputScrubber.Scan> scanRows) throws IOException {
        Result whole = runOnFile(Blanks.NONE).orElse(null);
        if (whole == null) {
            return scanRows.apply(List.of()).with(Blanks.NONE, "the transform fails on it");
        }
        whole.erased().forEach(text::addValue);
        InputScrubber.Scan scan = scanRows.apply(whole.dropped());
        if (!scan.hasMember() && whole.erased().isEmpty()) {
            return scan;
        }
        try (Rows file = inputs.formats().open(source)) {
            List<SourceRow> own = new ArrayList<>();
            file.forEachRemaining(row -> {
                if (scan.lines().contains(row.line())) {
                    own.add(row);
                }
            });
            return narrowed(scan, whole, blanks -> run(file, own.iterator(), blanks));
        }
    }

    private InputScrubber.Scan narrowed(InputScrubber.Scan scan, Result whole, Function<Blanks, Optional<Result>> trial)
            throws IOException {
        Blanks harmless = harmless(scan.blanks(), trial);
        Result after = harmless.isEmpty() ? whole : runOnFile(harmless).orElse(null);
        if (after == null || after.unerased() != whole.unerased()) {
            return scan.with(Blanks.NONE, InputScrubber.LOADS_OTHERWISE);
        }
        Map<Long, Map<Integer, String>> going = harmless.byLine();
        Blanks needed = scan.blanks()
                .only(cell -> !going.getOrDefault(cell.line(), Map.of()).containsKey(cell.position()));
        if (needed.cells().stream().anyMatch(cell -> text.has(cell.value(), false)) || goesIntoErased(needed, trial)) {
            return scan.with(harmless, "the transform needs such a value for what is not erased");
        }
        // What the member's rows still give once they are all blank is the transform's own, such as a default.
        List<String> explained =
                needed.isEmpty() ? trial.apply(harmless).map(Result::erased).orElse(List.of()) : List.of();
        return explained.containsAll(after.erased())
                ? scan.with(harmless, scan.obstacle())
                : scan.with(harmless, "the transform hides which cells its values come from");
    }

    /** Whether the same rows would have other erased values without one of these columns. */
    private static boolean goesIntoErased(Blanks cells, Function<Blanks, Optional<Result>> trial) {
        return cells.positions().stream()
                .flatMap(position -> trial.apply(cells.only(cell -> cell.position() == position)).stream())
                .anyMatch(without -> trial.apply(Blanks.NONE)
                        .filter(with ->
                                with.rows() == without.rows() && !with.erased().equals(without.erased()))
                        .isPresent());
    }

    /** Column by column. A filter that a blank would not pass may let a mark through. */
    private static Blanks harmless(Blanks wanted, Function<Blanks, Optional<Result>> trial) {
        Optional<Long> before = trial.apply(Blanks.NONE).map(Result::unerased);
        Predicate<Blanks> keepsResult = blanks ->
                before.isPresent() && trial.apply(blanks).map(Result::unerased).equals(before);
        if (keepsResult.test(wanted)) {
            return wanted;
        }
        // The transform never sees the misshapen rows, whose cells are marks already.
        Blanks harmless = wanted.only(cell -> !cell.text().isEmpty());
        for (int position : wanted.positions()) {
            Blanks column = wanted.only(
                    cell -> cell.position() == position && cell.text().isEmpty());
            harmless = Stream.of(column, column.asMarks())
                    .map(harmless::and)
                    .filter(keepsResult)
                    .findFirst()
                    .orElse(harmless);
        }
        return harmless;
    }

    private Optional<Result> runOnFile(Blanks blanks) throws IOException {
        try (Rows file = inputs.formats().open(source)) {
            return run(file, file, blanks);
        }
    }

    /** Nothing where the transform fails. */
    private Optional<Result> run(Rows file, Iterator<SourceRow> rows, Blanks blanks) {
        session.update("savepoint trial");
        try {
            Transform.Result made = Transform.apply(
                    session.connection(),
                    blanks.applyTo(file, rows),
                    inputs.feed().settings(),
                    expected,
                    misshapen -> {});
            try (Rows result = made.rows()) {
                return Optional.of(read(result, made));
            }
        } catch (SQLException | Refusal failure) {
            return Optional.empty();
        } finally {
            session.update("rollback to savepoint trial");
        }
    }

    private Result read(Rows result, Transform.Result made) {
        RowScrubber scrubber = scrubbers.apply(result, List.of());
        List<String> erased = new ArrayList<>();
        long unerased = 0;
        while (result.hasNext()) {
            SourceRow row = result.next();
            unerased += Hashing.komihash5_0().hashCharsToLong(String.join("\n", scrubber.unerased(row)));
            scrubber.memberOf(row).ifPresent(member -> erased.addAll(scrubber.erasedValues(row, member)));
        }
        return new Result(made.made(), unerased, erased, made.dropped());
    }

    @Override
    public void close() {
        session.close();
    }
}
