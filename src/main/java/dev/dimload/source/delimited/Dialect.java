package dev.dimload.source.delimited;

import dev.dimload.feed.Quoting;
import org.apache.commons.csv.CSVFormat;

/** How a file's lines are divided into cells. */
record Dialect(String delimiter, Quoting quoting) {
    /** Empty lines are kept, since each row's first line is known only from where the one before it ended. */
    CSVFormat format() {
        // While it skips spaces, the parser would swallow a longer delimiter that starts with one.
        boolean skipsSpaces = delimiter.length() == 1 || !Character.isWhitespace(delimiter.charAt(0));
        return CSVFormat.RFC4180
                .builder()
                .setDelimiter(delimiter)
                .setQuote(quoting.quote())
                .setEscape(quoting.escape())
                .setIgnoreSurroundingSpaces(skipsSpaces)
                .get();
    }
}
