package dev.dimload.source.delimited;

import java.io.IOException;
import java.io.Writer;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Scanner;
import org.apache.commons.lang3.StringUtils;

/** Copies a text file with other cells in some of its rows. Every other line stays as it was written. */
final class RowRewriter {
    /** A record as it is to be written, in place of the lines before {@code nextLine}. */
    private record Replacement(String text, long nextLine) {}

    private RowRewriter() {}

    static void rewrite(TableLayout layout, Map<Long, Map<Integer, String>> cells, Path target) throws IOException {
        Map<Long, Replacement> replacements = replacements(layout, cells);
        try (TextFile.OpenFile open = layout.file().open();
                Writer out = open.writerLikeIt(target)) {
            Scanner lines = new Scanner(open.reader()).useDelimiter("(?<=\n)|(?<=\r)(?!\n)");
            for (long number = 1; lines.hasNext(); number++) {
                String line = lines.next();
                Replacement replacement = replacements.get(number);
                if (replacement != null) {
                    for (; number + 1 < replacement.nextLine() && lines.hasNext(); number++) {
                        line = lines.next();
                    }
                    line = replacement.text()
                            + line.substring(StringUtils.chomp(line).length());
                }
                out.write(line);
            }
            if (lines.ioException() != null) {
                throw lines.ioException();
            }
        }
    }

    private static Map<Long, Replacement> replacements(TableLayout layout, Map<Long, Map<Integer, String>> cells) {
        Map<Long, Replacement> replacements = new HashMap<>();
        try (CsvRecords records = new CsvRecords(layout)) {
            for (String[] row = records.next(); row != null; row = records.next()) {
                Map<Integer, String> changed = cells.get(records.line());
                if (changed != null) {
                    Object[] written = Arrays.copyOf(row, row.length, Object[].class);
                    changed.forEach((position, cell) -> written[position] = cell);
                    replacements.put(
                            records.line(),
                            new Replacement(layout.dialect().format().format(written), records.nextLine()));
                }
            }
        }
        return replacements;
    }
}
