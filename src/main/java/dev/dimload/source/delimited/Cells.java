package dev.dimload.source.delimited;

import dev.dimload.value.Texts;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** What can be told of a row's cells without knowing their types. */
public final class Cells {
    private static final Pattern FIGURE =
            Pattern.compile("[-+(\\h]*+(?:[A-Z]{0,2}\\p{Sc})?[-+(\\h]*+[.,]?\\d[-\\d.,:/'%)\\p{Sc}\\h]*+");

    private Cells() {}

    /** The number of cells up to the last one that is not blank. */
    public static int filledWidth(List<? extends @Nullable String> cells) {
        int width = cells.size();
        while (width > 0 && Texts.isBlank(cells.get(width - 1))) {
            width--;
        }
        return width;
    }

    static int countFilled(List<? extends @Nullable String> cells) {
        return (int) cells.stream().filter(cell -> !Texts.isBlank(cell)).count();
    }

    /** The position of a row's only filled cell, or -1. It returns at the second one, so it costs most rows little. */
    static int lonePosition(@Nullable String[] cells) {
        int position = -1;
        for (int i = 0; i < cells.length; i++) {
            if (!Texts.isBlank(cells[i])) {
                if (position >= 0) {
                    return -1;
                }
                position = i;
            }
        }
        return position;
    }

    /** The cells that are not blank, trimmed. */
    static List<String> filled(@Nullable String[] cells) {
        return Arrays.stream(cells)
                .map(Cells::text)
                .filter(cell -> !cell.isEmpty())
                .toList();
    }

    static long length(@Nullable String[] cells) {
        long length = 0;
        for (String cell : cells) {
            length += cell == null ? 0 : cell.length();
        }
        return length;
    }

    static String text(@Nullable String cell) {
        return cell == null ? "" : Texts.trim(cell);
    }

    /** The row as a line, with no quotes, no spaces around its cells, and no empty cells at its end. */
    static String line(@Nullable String[] cells, String delimiter) {
        return Arrays.stream(cells, 0, filledWidth(Arrays.asList(cells)))
                .map(Cells::text)
                .collect(Collectors.joining(delimiter));
    }

    /** Whether a row has a cell for each of so many columns, and nothing beyond them. */
    static boolean fit(List<String> cells, int width) {
        return cells.size() >= width && filledWidth(cells) <= width;
    }

    /** Whether it is a number, an amount or a date in digits. */
    static boolean isFigure(String cell) {
        return FIGURE.matcher(cell).matches();
    }
}
