package dev.dimload.source.delimited;

import dev.dimload.problem.Refusal;
import dev.dimload.source.delimited.Head.Row;
import java.util.List;

/** The rows above a header. They are left out, so they must not be data, as in a file that was sorted whole. */
final class TitleRows {
    /** So many full rows right above the header are data even if they are all text. */
    private static final int TOO_MANY_FULL_ROWS = 3;

    private TitleRows() {}

    static void requireNoData(Head head, Row header) {
        int width = Cells.filledWidth(header.cells());
        if (header.line().equals(head.lines().get(0))) {
            return;
        }
        List<Row> rows = head.rows(header.delimiter());
        List<Row> full = rows.stream()
                .filter(row -> row.line().number() < header.line().number())
                .filter(row -> Cells.fit(row.cells(), width) && Cells.countFilled(row.cells()) * 4 >= width * 3)
                .filter(row -> !row.cells().get(0).endsWith(":"))
                .toList();
        List<Row> alike = rows.stream()
                .filter(row -> row.line().number() > header.lastLine())
                .findFirst()
                .map(below -> withFiguresLike(below, full))
                .orElseGet(() -> full.size() > 1 ? withFiguresLike(full.get(1), full) : List.of());
        // One line such as "Exported,2024-02-01" is as wide as a table of two columns by chance.
        if (alike.size() > 1
                || (alike.size() == 1 && (width > 2 || figures(alike.get(0)).get(0)))) {
            throw refusal(alike.get(0), header);
        }
        if (width > 1
                && full.size() >= TOO_MANY_FULL_ROWS
                && full.get(full.size() - 1).lastLine() + 1 == header.line().number()) {
            throw refusal(full.get(0), header);
        }
    }

    private static List<Row> withFiguresLike(Row model, List<Row> rows) {
        List<Boolean> figures = figures(model);
        return rows.stream()
                .filter(row -> figures.contains(true) && figures(row).equals(figures))
                .toList();
    }

    private static List<Boolean> figures(Row row) {
        return row.cells().stream().map(Cells::isFigure).toList();
    }

    private static Refusal refusal(Row data, Row header) {
        return new Refusal("line " + data.line().number() + " looks like data, but is above the header on line "
                + header.line().number() + "; move the header to the top");
    }
}
