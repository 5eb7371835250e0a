package dev.dimload.cli.print;

import dev.dimload.value.MessageText;
import java.io.PrintStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import org.jline.utils.WCWidth;
import org.jspecify.annotations.Nullable;

/** Rows printed in aligned columns. Null is left blank. */
public final class TextTable {
    /** A wider cell is printed whole, but the other rows are not padded to it. */
    private static final int MAX_PADDED_WIDTH = 100;

    private final List<String> headings;
    private final int[] widths;
    private final BitSet rightAligned = new BitSet();
    private final List<List<String>> rows = new ArrayList<>();
    private long pendingCharacters;
    private boolean headingsPrinted;

    public TextTable(List<String> headings) {
        this.widths = new int[headings.size()];
        this.headings = measured(headings);
    }

    public TextTable alignRight(int... columns) {
        Arrays.stream(columns).forEach(rightAligned::set);
        return this;
    }

    public void add(List<? extends @Nullable String> cells) {
        rows.add(measured(cells));
    }

    /** About how much the next {@link #print} writes. */
    long pendingCharacters() {
        return pendingCharacters;
    }

    /** Prints and forgets the rows added so far, so that a long table can go out in parts under one heading. */
    public void print(PrintStream out) {
        StringBuilder text = new StringBuilder();
        if (!headingsPrinted) {
            append(headings, text);
            append(Arrays.stream(widths).mapToObj("-"::repeat).toList(), text);
            headingsPrinted = true;
        }
        rows.forEach(row -> append(row, text));
        out.print(text);
        out.flush();
        rows.clear();
        pendingCharacters = 0;
    }

    private List<String> measured(List<? extends @Nullable String> cells) {
        List<String> shown = new ArrayList<>(widths.length);
        for (int column = 0; column < widths.length; column++) {
            String cell = cells.get(column);
            String text = cell == null ? "" : isAscii(cell) ? cell : MessageText.line(cell);
            widths[column] = Math.max(widths[column], Math.min(width(text), MAX_PADDED_WIDTH));
            pendingCharacters += Math.max(widths[column], text.length()) + 2;
            shown.add(text);
        }
        pendingCharacters++;
        return shown;
    }

    private void append(List<String> row, StringBuilder text) {
        StringBuilder line = new StringBuilder();
        for (int column = 0; column < widths.length; column++) {
            String cell = row.get(column);
            String padding = " ".repeat(Math.max(widths[column] - width(cell), 0));
            line.append(rightAligned.get(column) ? padding + cell : cell + padding)
                    .append("  ");
        }
        text.append(line.toString().stripTrailing()).append(System.lineSeparator());
    }

    private static int width(String text) {
        return isAscii(text)
                ? text.length()
                : text.codePoints().map(c -> Math.max(WCWidth.wcwidth(c), 0)).sum();
    }

    private static boolean isAscii(String text) {
        for (int i = 0; i < text.length(); i++) {
            if (text.charAt(i) < ' ' || text.charAt(i) > '~') {
                return false;
            }
        }
        return true;
    }
}
