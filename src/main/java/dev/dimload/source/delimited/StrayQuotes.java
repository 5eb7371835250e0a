package dev.dimload.source.delimited;

import dev.dimload.problem.Refusal;
import dev.dimload.source.Header;
import dev.dimload.source.Limits;
import dev.dimload.value.MessageText;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;

/** Tells a quoted cell of several lines from whole rows that two stray quotes have swallowed. */
final class StrayQuotes {
    private StrayQuotes() {}

    /** For a record that spans several lines, from {@code line} on. */
    static void requireNone(String[] cells, long line, Layout layout) {
        String delimiter = layout.delimiter();
        Header header = layout.header();
        if (layout.dialect().quoting().stated() || header.namedWidth() < 2) {
            return;
        }
        List<String> inner =
                Arrays.stream(cells).filter(cell -> cell.contains(delimiter)).toList();
        // A comma or a semicolon with a space after it is punctuation, as in an address.
        boolean punctuation = delimiter.equals(",") || delimiter.equals(";");
        if (inner.isEmpty() || (punctuation && inner.stream().allMatch(cell -> isProse(cell, delimiter)))) {
            return;
        }
        Pattern separator = Pattern.compile(Pattern.quote(delimiter));
        int most = header.names().size() + 2;
        List<List<String>> rows = String.join(delimiter, cells)
                .lines()
                .filter(text -> !text.isBlank())
                .limit(Limits.TITLE_ROWS)
                .map(text -> List.of(separator.split(text, most)))
                .toList();
        if (rows.size() < 2 || !rows.stream().allMatch(row -> fits(row, header))) {
            return;
        }
        long numbered = rows.stream()
                .filter(row -> row.get(0).chars().anyMatch(Character::isDigit))
                .count();
        boolean oneMarkByChance = rows.size() == 2 && header.namedWidth() == 2 && numbered == 0;
        if (!punctuation || (!oneMarkByChance && (numbered == 0 || numbered == rows.size()))) {
            throw new Refusal("line " + line + " opens a quote that takes in lines which look like whole rows, such as "
                    + MessageText.value(String.join(delimiter, rows.get(1)))
                    + "; set source.quote to none if quotes are text in this file, or to '\"' if it is one cell");
        }
    }

    private static boolean isProse(String cell, String delimiter) {
        return !cell.replace(delimiter + " ", "")
                .replace(delimiter + "\n", "")
                .replace(delimiter + "\r", "")
                .contains(delimiter);
    }

    private static boolean fits(List<String> row, Header header) {
        return row.size() >= header.namedWidth()
                && Cells.filledWidth(row) <= header.names().size();
    }
}
