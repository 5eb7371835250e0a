package dev.dimload.source.delimited;

import dev.dimload.feed.TextFormat;
import dev.dimload.source.Header;
import dev.dimload.source.SourceRow;
import dev.dimload.value.MessageText;

/**
 * Where a file's table starts and how it is divided, which is all that is needed to read its rows.
 *
 * @param start the header's line, or the first row's where the names come from the feed
 * @param linesAbove whether titles or the like stand above {@code start}
 */
record TableLayout(
        TextFile file,
        TextFormat format,
        CsvDialect dialect,
        FileStart.LineStart start,
        Header header,
        boolean startsWithHeader,
        boolean linesAbove) {
    String delimiter() {
        return dialect.delimiter();
    }

    /** A row's line number and text, as messages show them. */
    String show(SourceRow row) {
        return "line " + row.line() + " " + MessageText.value(RawCells.line(row.cells(), delimiter()));
    }
}
