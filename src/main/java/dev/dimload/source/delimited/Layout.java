package dev.dimload.source.delimited;

import dev.dimload.source.Header;

/**
 * Where a file's table starts, and how it is divided.
 *
 * @param start the header's line, or the first row's where the names come from the feed
 * @param linesAbove whether titles or the like stand above {@code start}
 */
record Layout(Head.Line start, Dialect dialect, Header header, boolean startsWithHeader, boolean linesAbove) {
    static Layout withHeader(Head head, Head.Row row, Header header) {
        return new Layout(row.line(), head.dialect(row.delimiter()), header, true, head.hasTextAbove(row.line()));
    }

    static Layout withoutHeader(Head head, String delimiter, Header header) {
        return new Layout(head.start(), head.dialect(delimiter), header, false, head.hasTextAbove(head.start()));
    }

    String delimiter() {
        return dialect.delimiter();
    }
}
