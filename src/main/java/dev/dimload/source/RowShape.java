package dev.dimload.source;

import dev.dimload.value.Names;
import dev.dimload.value.Shown;
import dev.dimload.value.Texts;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Holds each record against the header. */
final class RowShape {
    private static final String DOS_END_OF_FILE = "\u001A";

    private final List<String> names;
    private final int width;
    private final String lastName;

    RowShape(Header header) {
        names = header.names();
        width = names.size();
        lastName = names.get(width - 1);
    }

    static boolean isBlank(String[] cells) {
        for (String cell : cells) {
            if (!Texts.isBlank(cell)) {
                return cells.length == 1 && cell.equals(DOS_END_OF_FILE);
            }
        }
        return true;
    }

    SourceRow row(long line, String[] cells) {
        if (cells.length < width) {
            String count = cells.length == 1 ? "1 cell" : cells.length + " cells";
            return new SourceRow(line, Arrays.copyOf(cells, width), "has " + count + ", but the header has " + width);
        }
        String problem = cells.length > width ? surplus(cells) : null;
        if (problem == null && repeatsHeader(cells)) {
            problem = "repeats the header";
        }
        return new SourceRow(line, cells, problem);
    }

    private @Nullable String surplus(String[] cells) {
        for (int last = cells.length - 1; last >= width; last--) {
            if (!Texts.isBlank(cells[last])) {
                return "has " + (last + 1) + " cells, but the header has " + width + ", so "
                        + Shown.value(cells[last]) + " has no column; a value that holds the separator needs quotes"
                        + (width == 1 ? ", or another source.delimiter" : "");
            }
        }
        return null;
    }

    private boolean repeatsHeader(String[] cells) {
        if (!sameLetters(cells[width - 1], lastName)) {
            return false;
        }
        for (int i = 0; i < width; i++) {
            if (!Names.fold(cells[i]).equals(Names.fold(names.get(i)))) {
                return false;
            }
        }
        return true;
    }

    /** A test that spares nearly every row the cost of folding its cells. */
    private static boolean sameLetters(String a, String b) {
        int i = nextLetter(a, 0);
        int j = nextLetter(b, 0);
        while (i < a.length() && j < b.length()) {
            if (Character.toLowerCase(a.charAt(i)) != Character.toLowerCase(b.charAt(j))) {
                return false;
            }
            i = nextLetter(a, i + 1);
            j = nextLetter(b, j + 1);
        }
        return i == a.length() && j == b.length();
    }

    private static int nextLetter(String text, int from) {
        int i = from;
        while (i < text.length() && !Character.isLetterOrDigit(text.charAt(i))) {
            i++;
        }
        return i;
    }
}
