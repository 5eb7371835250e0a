package dev.dimload.source.delimited;

import dev.dimload.problem.Refusal;
import dev.dimload.source.Header;
import dev.dimload.source.delimited.Head.Row;
import dev.dimload.value.MessageText;
import dev.dimload.value.Names;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Lays out a file whose names {@code source.header} lists. It may have a header row of its own all the same. */
final class ListedHeader {
    private ListedHeader() {}

    static Layout layout(Head head, List<String> delimiters, Header header) {
        for (String delimiter : delimiters) {
            Optional<Row> own = ownHeader(head.rows(delimiter), header);
            if (own.isPresent()) {
                LeftoverSigns.requireNone(head.from(own.get()), head.format());
                return Layout.withHeader(head, own.get(), header);
            }
        }
        String delimiter = TableShape.delimiter(head, delimiters, header.names().size());
        List<Row> rows = head.rows(delimiter);
        LeftoverSigns.requireNone(rows, head.format());
        if (!rows.isEmpty() && looksLikeNames(rows, header)) {
            throw new Refusal("line " + rows.get(0).line().number() + " looks like a header, but "
                    + MessageText.list(rows.get(0).cells()) + " is not what source.header lists; correct or remove"
                    + " source.header, or leave the line out with source.skip");
        }
        return Layout.withoutHeader(head, delimiter, header);
    }

    /** Only titles of one cell may stand above it. Further down, it is a repeated header. */
    private static Optional<Row> ownHeader(List<Row> rows, Header header) {
        return rows.stream()
                .dropWhile(
                        row -> header.namedWidth() > 1 && Cells.countFilled(row.cells()) == 1 && !agrees(row, header))
                .findFirst()
                .filter(row -> agrees(row, header));
    }

    /** The list may name columns that the file leaves unnamed, and the other way round. */
    private static boolean agrees(Row row, Header header) {
        List<String> names = header.names();
        int width = Cells.filledWidth(row.cells());
        if (width > names.size()) {
            return false;
        }
        int[] compared = IntStream.range(0, width)
                .filter(i -> !row.cells().get(i).isBlank() && !names.get(i).isEmpty())
                .toArray();
        return compared.length * 2 >= Cells.countFilled(names)
                && IntStream.of(compared)
                        .allMatch(i -> Names.fold(row.cells().get(i)).equals(Names.fold(names.get(i))));
    }

    /** One value may equal a column's name by chance, but not in a row of words above a row with figures. */
    private static boolean looksLikeNames(List<Row> rows, Header header) {
        List<String> first = rows.get(0).cells();
        Set<String> listed = header.names().stream().map(Names::fold).collect(Collectors.toSet());
        long found = first.stream()
                .filter(cell -> !cell.isBlank() && listed.contains(Names.fold(cell)))
                .count();
        boolean aboveFigures = rows.size() > 1 && rows.get(1).cells().stream().anyMatch(Cells::isFigure);
        return first.stream().noneMatch(Cells::isFigure)
                && (aboveFigures ? found > 0 : found > 1 && found * 2 >= first.size());
    }
}
