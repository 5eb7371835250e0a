package dev.dimload.source;

import dev.dimload.feed.TextFormat;
import dev.dimload.value.ColumnType;
import dev.dimload.value.Notation;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The columns and source settings under which a whole sample loads with nothing lost. A setting is null, or 0, where
 * the default serves.
 *
 * @param columns those that have a name in the header
 */
public record SampleGuess(
        List<Column> columns,
        @Nullable String dateFormat,
        @Nullable Character decimal,
        int footer,
        @Nullable Character delimiter) {
    private static final int MAX_FOOTER = 5;

    /** {@code name} is in snake_case, and differs from every other column's. */
    public record Column(String header, String name, ColumnType type, Undecided undecided) {}

    /** Why a column that looks like dates or numbers is left as text. */
    public enum Undecided {
        NOTHING,
        DATE_ORDER,
        DECIMAL_MARK
    }

    public static SampleGuess of(Path file) {
        return of(file, null);
    }

    public static SampleGuess of(Path file, @Nullable Charset encoding) {
        FileText text = new FileText(file, file.toFile().length(), encoding);
        Layout layout = HeaderFinder.find(Head.of(text), new TextFormat(null, List.of(), 0, encoding), List.of());
        Notation unset = new Notation(ZoneOffset.UTC, null, null, List.of(), layout.delimiter() == ';');
        for (int footer = 0; ; footer++) {
            try (FileRows rows = new FileRows(new FileRows.Plan(text, layout, footer, unset, Records.WITHOUT_CAMEL))) {
                List<ColumnEvidence> evidence = gather(rows);
                if (!rows.endedInFooter() || footer == MAX_FOOTER) {
                    return conclude(layout, evidence, footer);
                }
            }
        }
    }

    private static List<ColumnEvidence> gather(Rows rows) {
        List<ColumnEvidence> columns = Stream.generate(() -> new ColumnEvidence(rows.notation(0)))
                .limit(rows.header().names().size())
                .toList();
        rows.forEachRemaining(row -> {
            for (int i = 0; i < columns.size() && row.problem() == null; i++) {
                columns.get(i).add(row.cells()[i]);
            }
        });
        return columns;
    }

    private static SampleGuess conclude(Layout layout, List<ColumnEvidence> evidence, int footer) {
        String dateFormat = agreed(evidence, ColumnEvidence::dateFormats);
        Character mark = agreed(evidence, ColumnEvidence::decimalMarks);
        List<String> headers = layout.header().names();
        List<String> names = ColumnNames.of(layout.header());
        List<Column> columns = IntStream.range(0, headers.size())
                .filter(i -> !headers.get(i).isEmpty())
                .mapToObj(i -> evidence.get(i).column(headers.get(i), names.get(i), dateFormat, mark))
                .toList();
        boolean markMatters = layout.delimiter() == ';' || evidence.stream().anyMatch(ColumnEvidence::hasCommaNumbers);
        Character delimiter = layout.delimiter() == ',' ? null : layout.delimiter();
        return new SampleGuess(columns, dateFormat, markMatters ? mark : null, footer, delimiter);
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
