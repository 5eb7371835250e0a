package dev.dimload.source;

import dev.dimload.value.Texts;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What can be told of a row's cells without knowing their types. */
final class Cells {
    private static final Pattern FIGURE = Pattern.compile("[-+(\\p{Sc}\\h]*+[.,]?\\d[-\\d.,:/'%)\\p{Sc}\\h]*+");

    private Cells() {}

    /** The number of cells up to the last one that is not blank. */
    static int filledWidth(List<? extends @Nullable String> cells) {
        int width = cells.size();
        while (width > 0 && Texts.isBlank(cells.get(width - 1))) {
            width--;
        }
        return width;
    }

    static int countFilled(List<? extends @Nullable String> cells) {
        return (int) cells.stream().filter(cell -> !Texts.isBlank(cell)).count();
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
