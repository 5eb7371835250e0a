package dev.dimload.source.delimited;

import de.siegmar.fastcsv.reader.CsvCallbackHandler;
import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.FieldMismatchStrategy;
import de.siegmar.fastcsv.reader.RecordType;
import dev.dimload.source.FileLimits;
import java.io.Reader;
import java.util.Arrays;
import java.util.Iterator;
import org.jspecify.annotations.Nullable;

/** Has FastCSV give the records that Camel CSV would, in half the time. */
final class FastCsv extends CsvCallbackHandler<CsvRecord> {
    /** FastCSV must have a quote. Only the first character of a cell can be one, and that is never this half of a pair. */
    private static final char NO_QUOTE = Character.MIN_LOW_SURROGATE;

    private final char quote;
    private String[] cells = new String[1];
    private int count;
    private long lines;

    private FastCsv(char quote) {
        this.quote = quote;
    }

    static Iterator<CsvRecord> parse(Reader text, char delimiter, @Nullable Character quote) {
        FastCsv handler = new FastCsv(quote == null ? NO_QUOTE : quote);
        return CsvReader.builder()
                .fieldSeparator(delimiter)
                .quoteCharacter(handler.quote)
                .trimWhitespacesAroundQuotes(true)
                .allowUnclosedQuote(false)
                .skipEmptyLines(false)
                .extraFieldStrategy(FieldMismatchStrategy.IGNORE)
                .missingFieldStrategy(FieldMismatchStrategy.IGNORE)
                // The reader holds rows to their own limit, with its own message.
                .maxBufferSize(2 * FileLimits.ROW_BYTES)
                .build(handler, text)
                .iterator();
    }

    @Override
    protected void beginRecord(long line) {
        cells = new String[Math.max(1, count)];
        count = 0;
        lines = 1;
    }

    @Override
    protected void addField(char[] text, int offset, int length, boolean quoted) {
        if (quoted) {
            lines += lineBreaks(text, offset, offset + length);
        }
        add(quoted ? new String(text, offset, length) : trimmed(text, offset, offset + length));
    }

    @Override
    protected void setEmpty() {
        add("");
    }

    @Override
    protected void setComment(char[] text, int offset, int length) {
        throw new IllegalStateException("comments are switched off");
    }

    @Override
    protected RecordType getRecordType() {
        return RecordType.DATA;
    }

    @Override
    protected int getFieldCount() {
        return count;
    }

    @Override
    protected CsvRecord buildRecord() {
        return new CsvRecord(count == cells.length ? cells : Arrays.copyOf(cells, count), lines);
    }

    private void add(String cell) {
        if (count == cells.length) {
            cells = Arrays.copyOf(cells, 2 * count);
        }
        cells[count++] = cell;
    }

    private String trimmed(char[] text, int from, int to) {
        int start = from;
        int end = to;
        while (start < end && isSpace(text[start])) {
            start++;
        }
        while (start < end && isSpace(text[end - 1])) {
            end--;
        }
        if (start < end && text[start] == quote) {
            // FastCSV looks for a quote only behind the spaces of ASCII, and would leave this one in the value.
            throw new CsvParseException("a quote follows an unusual space");
        }
        return new String(text, start, end - start);
    }

    private static boolean isSpace(char c) {
        return (c <= ' ' || c > '~') && Character.isWhitespace(c);
    }

    private static int lineBreaks(char[] text, int from, int to) {
        int breaks = 0;
        for (int i = from; i < to; i++) {
            if (text[i] == '\r' || (text[i] == '\n' && (i == from || text[i - 1] != '\r'))) {
                breaks++;
            }
        }
        return breaks;
    }
}
