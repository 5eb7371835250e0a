package dev.dimload.source.delimited;

import dev.dimload.feed.TextFormat;
import dev.dimload.problem.Refusal;
import dev.dimload.source.ColumnNames;
import dev.dimload.source.Header;
import dev.dimload.source.SourceRow;
import dev.dimload.value.ColumnType;
import dev.dimload.value.Notation;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.camel.CamelContext;
import org.jspecify.annotations.Nullable;

/**
 * The columns and source settings under which a whole sample loads with nothing lost. A setting is null, or 0, where
 * the default serves.
 *
 * @param columns those that have a name in the header, or else a value
 */
public record SampleGuess(
        List<Column> columns,
        @Nullable String dateFormat,
        @Nullable Character decimal,
        List<String> nulls,
        TextFormat text) {

    /** {@code name} is in snake_case, and differs from every other column's. */
    public record Column(String header, String name, ColumnType type, Undecided undecided) {}

    /** Why a column that looks like dates or numbers is left as text. */
    public enum Undecided {
        NOTHING,
        DATE_ORDER,
        DECIMAL_MARK
    }

    /** What one reading of the whole sample found. */
    private record Trial(
            TextFormat format,
            Layout layout,
            List<ColumnEvidence> evidence,
            long rows,
            long badRows,
            int undeclaredFooter,
            @Nullable SourceRow last,
            boolean endsWithLast) {}

    /** {@code header} names the columns of a file that does not, and is otherwise empty. */
    public static SampleGuess of(Path file, @Nullable Charset encoding, List<String> header, CamelContext camel) {
        FileText text = new FileText(file, file.toFile().length(), encoding);
        Head plain = Head.of(text, new TextFormat(null, header, 0, encoding));
        Head head = plain.readAs(plain.format().withSkip(ControlRecords.headerPatterns(plain)));
        Trial best = bestTrial(DialectGuess.candidates(head), format -> read(text, head.readAs(format), camel));
        TextFormat ended = withEnd(best);
        return conclude(ended.equals(best.format()) ? best : read(text, head.readAs(ended), camel));
    }

    /** A less likely dialect is taken only if it reads more rows well. It never excuses a refusal by bad rows. */
    private static Trial bestTrial(List<TextFormat> formats, Function<TextFormat, Trial> reading) {
        Trial best = null;
        Refusal firstRefusal = null;
        for (TextFormat format : formats) {
            try {
                Trial trial = reading.apply(format);
                if (trial.badRows() == 0) {
                    return trial;
                }
                if (firstRefusal == null && (best == null || trial.badRows() < best.badRows())) {
                    best = trial;
                }
            } catch (Refusal refusal) {
                firstRefusal = firstRefusal == null ? refusal : firstRefusal;
            }
        }
        if (best == null) {
            throw Objects.requireNonNull(firstRefusal);
        }
        return best;
    }

    private static Trial read(FileText text, Head head, CamelContext camel) {
        TextFormat format = head.format();
        if (format.header().isEmpty()) {
            HeaderlessSample.requireNames(head);
        }
        Layout layout = HeaderFinder.find(head, List.of());
        Notation unset = new Notation(
                ZoneOffset.UTC, null, null, List.of(), layout.delimiter().equals(";"));
        List<ColumnEvidence> columns = Stream.generate(() -> new ColumnEvidence(unset))
                .limit(layout.header().names().size())
                .toList();
        try (FileRows rows = new FileRows(new FileRows.Plan(text, layout, format, unset, List.of(), camel))) {
            long count = 0;
            long bad = 0;
            long badAtEnd = 0;
            SourceRow row = null;
            for (; rows.hasNext(); count++) {
                row = rows.next();
                bad += row.problem() == null ? 0 : 1;
                badAtEnd = row.problem() == null ? 0 : badAtEnd + 1;
                for (int i = 0; i < columns.size() && row.problem() == null; i++) {
                    columns.get(i).add(row.cells()[i]);
                }
            }
            int footer = rows.undeclaredFooter();
            return new Trial(
                    format, layout, columns, count, bad - Math.min(badAtEnd, footer), footer, row, rows.endsInData());
        }
    }

    private static TextFormat withEnd(Trial trial) {
        int footer = trial.undeclaredFooter();
        String trailer = trial.last() == null || footer > 1 || !trial.endsWithLast()
                ? null
                : ControlRecords.trailerPattern(
                                trial.last(), trial.rows() - 1, trial.layout().delimiter(), footer == 1)
                        .orElse(null);
        return trial.format().withEnd(trailer == null ? footer : 0, trailer);
    }

    private static SampleGuess conclude(Trial trial) {
        List<ColumnEvidence> evidence = trial.evidence();
        Header header = trial.layout().header();
        String delimiter = trial.layout().delimiter();
        List<String> nulls = ColumnEvidence.nulls(evidence);
        String dateFormat = agreed(evidence, ColumnEvidence::dateFormats);
        Character mark = agreed(evidence, ColumnEvidence::decimalMarks);
        List<String> names = ColumnNames.of(header);
        List<Column> columns = IntStream.range(0, names.size())
                .filter(i -> !header.names().get(i).isEmpty() || evidence.get(i).isFilled())
                .mapToObj(i -> evidence.get(i).column(header.label(i), names.get(i), dateFormat, mark, nulls))
                .toList();
        boolean markMatters = delimiter.equals(";") || evidence.stream().anyMatch(ColumnEvidence::hasCommaNumbers);
        TextFormat text = trial.format().withDelimiter(delimiter.equals(",") ? null : delimiter);
        return new SampleGuess(columns, dateFormat, markMatters ? mark : null, nulls, text);
    }

    /** The one choice that some column insists on, unless another insists on a different one. */
    private static <T> @Nullable T agreed(List<ColumnEvidence> columns, Function<ColumnEvidence, Set<T>> possible) {
        Set<T> insisted = columns.stream()
                .map(possible)
                .filter(choices -> choices.size() == 1)
                .flatMap(Set::stream)
                .collect(Collectors.toSet());
        return insisted.size() == 1 ? insisted.iterator().next() : null;
    }
}
