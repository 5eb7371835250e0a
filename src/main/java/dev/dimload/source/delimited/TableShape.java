package dev.dimload.source.delimited;

import static java.util.Comparator.comparingInt;
import static java.util.Comparator.comparingLong;

import dev.dimload.problem.Refusal;
import dev.dimload.source.Limits;
import dev.dimload.source.delimited.Head.Row;
import dev.dimload.value.MessageText;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/** What the widths of a file's first rows tell, where there are no names to go by. */
final class TableShape {
    private record Table(Row header, long misfits) {}

    private TableShape() {}

    /** The first row of names that most rows below it fit, under the delimiter that leaves the fewest misfits. */
    static Row header(Head head, List<String> delimiters) {
        return delimiters.stream()
                .flatMap(delimiter -> table(head.rows(delimiter)).stream())
                .min(comparingLong(Table::misfits)
                        .thenComparingLong(table -> table.header().line().number())
                        .thenComparingInt(table -> -table.header().cells().size()))
                .map(Table::header)
                .orElseGet(() -> widestFirstRow(head, delimiters));
    }

    private static Optional<Table> table(List<Row> rows) {
        for (int i = 0; i < rows.size() && i <= Limits.TITLE_ROWS; i++) {
            List<String> names = rows.get(i).cells();
            int width = Cells.filledWidth(names);
            if (width < 2 || !couldBeNames(names, width)) {
                continue;
            }
            List<Row> below = rows.subList(i + 1, rows.size());
            long fits = count(below, row -> Cells.fit(row.cells(), width));
            if (below.isEmpty()
                    ? i == 0 || width > 2
                    : fits > 0 && fits * 2 >= aboveRemarks(below) && !isTitleOf(below.get(0), width)) {
                return Optional.of(new Table(rows.get(i), below.size() - fits));
            }
        }
        return Optional.empty();
    }

    /** Small print below a short table must not outvote its rows. */
    private static int aboveRemarks(List<Row> rows) {
        int count = rows.size();
        while (count > 0 && rows.get(count - 1).cells().size() == 1) {
            count--;
        }
        return count;
    }

    private static boolean couldBeNames(List<String> cells, int width) {
        return Cells.countFilled(cells) * 2 >= width
                && cells.stream().anyMatch(cell -> cell.chars().anyMatch(Character::isLetter));
    }

    /** Whether the next row is a wider header, above which a row of this width can only be a title. */
    private static boolean isTitleOf(Row next, int width) {
        return Cells.filledWidth(next.cells()) > width * 2
                && next.cells().stream().noneMatch(Cells::isFigure);
    }

    private static Row widestFirstRow(Head head, List<String> delimiters) {
        return delimiters.stream()
                .map(delimiter -> head.rows(delimiter).stream()
                        .findFirst()
                        .orElseGet(() -> head.row(head.lines().get(0), delimiter)))
                .min(comparingInt(row -> -row.cells().size()))
                .orElseThrow();
    }

    /** The delimiter of a file without a header: the one that cuts the most rows into {@code width} cells. */
    static String delimiter(Head head, List<String> delimiters, int width) {
        if (delimiters.size() == 1
                || width == 1
                || (head.isWhole() && head.rows(delimiters.get(0)).isEmpty())) {
            return delimiters.get(0);
        }
        List<Long> fits = delimiters.stream()
                .map(delimiter -> count(head.rows(delimiter), row -> Cells.fit(row.cells(), width)))
                .toList();
        long most = fits.stream().max(Long::compare).orElseThrow();
        String first = delimiters.get(fits.indexOf(most));
        String last = delimiters.get(fits.lastIndexOf(most));
        if (most == 0) {
            throw new Refusal("no usual separator gives the " + width
                    + " columns that source.header lists; check that list, or set source.delimiter");
        }
        if (!first.equals(last)) {
            throw new Refusal("the columns could be separated by " + MessageText.value(first) + " or by "
                    + MessageText.value(last) + "; set source.delimiter");
        }
        return first;
    }

    private static long count(List<Row> rows, Predicate<Row> test) {
        return rows.stream().filter(test).count();
    }
}
