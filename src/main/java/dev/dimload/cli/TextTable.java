package dev.dimload.cli;

import static java.util.stream.Collectors.joining;

import dev.dimload.value.Shown;
import java.io.PrintStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Rows printed in aligned columns. Null is left blank. */
final class TextTable {
    private final List<List<String>> rows = new ArrayList<>();

    TextTable(List<String> headings) {
        add(headings);
    }

    void add(List<? extends @Nullable String> cells) {
        rows.add(
                cells.stream().map(cell -> cell == null ? "" : Shown.line(cell)).toList());
    }

    void print(PrintStream out) {
        int[] widths = IntStream.range(0, rows.get(0).size())
                .map(column -> rows.stream()
                        .mapToInt(row -> row.get(column).length())
                        .max()
                        .orElse(0))
                .toArray();
        List<List<String>> ruled = new ArrayList<>(rows);
        ruled.add(1, Arrays.stream(widths).mapToObj("-"::repeat).toList());
        for (List<String> row : ruled) {
            out.println(IntStream.range(0, widths.length)
                    .mapToObj(column -> row.get(column)
                            + " ".repeat(widths[column] - row.get(column).length()))
                    .collect(joining("  "))
                    .stripTrailing());
        }
    }
}
