package dev.dimload.source.delimited;

import dev.dimload.problem.Refusal;
import dev.dimload.source.Limits;
import java.io.FilterReader;
import java.io.IOException;
import java.io.Reader;
import java.io.UncheckedIOException;
import java.util.Iterator;
import java.util.Objects;
import org.apache.camel.CamelContext;
import org.apache.camel.dataformat.csv.CsvDataFormat;
import org.apache.camel.support.DefaultExchange;
import org.apache.commons.csv.CSVException;
import org.apache.commons.csv.CSVRecord;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;

/** A file's CSV records with their line numbers, read within the {@link Limits}. */
final class Records implements AutoCloseable {
    /** More than the parser and the decoder ever read ahead. */
    private static final int READ_AHEAD = 1 << 16;

    private final FileText file;
    private final FileText.Pass pass;
    private final Layout layout;
    private final Iterator<CSVRecord> records;
    private long line;
    private long nextLine;
    private char lastCharacter;
    private volatile long bytesRead;

    Records(FileText file, Layout layout, CamelContext camel) {
        this.file = file;
        this.layout = layout;
        nextLine = layout.start().number();
        FileText.Pass opened = null;
        try {
            opened = file.open();
            pass = opened;
            Reader text = pass.reader();
            IOUtils.skipFully(text, layout.start().offset());
            records = unmarshal(new Guard(text), layout.dialect(), camel);
        } catch (IOException failure) {
            IOUtils.closeQuietly(opened);
            throw file.refusal(failure);
        }
    }

    @SuppressWarnings("unchecked")
    private static Iterator<CSVRecord> unmarshal(Reader text, Dialect dialect, CamelContext camel) throws IOException {
        // The stock converters drop the record, and with it the line number.
        CsvDataFormat csv =
                new CsvDataFormat(dialect.format()).setLazyLoad(true).setRecordConverter(cells -> cells);
        csv.start();
        try {
            // camel-csv closes its parser when the exchange completes, which may be before the rows are read.
            return (Iterator<CSVRecord>) csv.unmarshal(new DefaultExchange(camel), text);
        } catch (Exception failure) {
            throw new IOException(failure.getMessage(), failure);
        }
    }

    /** The next record's cells, or null at the end. */
    String @Nullable [] next() {
        line = nextLine;
        try {
            if (!records.hasNext()) {
                requireWholeFile();
                return null;
            }
            CSVRecord next = records.next();
            nextLine = layout.start().number() + next.getParser().getCurrentLineNumber();
            if (nextLine > line + 1 && !(layout.startsWithHeader() && next.getRecordNumber() == 1)) {
                StrayQuotes.requireNone(next.values(), line, layout);
            }
            return next.values();
        } catch (UncheckedIOException failure) {
            IOException cause = Objects.requireNonNull(failure.getCause());
            throw cause instanceof CSVException broken ? brokenQuoting(broken) : file.refusal(cause);
        }
    }

    /** The line on which the latest record starts. */
    long line() {
        return line;
    }

    /** The last character that was read, spaces aside. */
    char lastCharacter() {
        return lastCharacter;
    }

    long bytesRead() {
        return bytesRead;
    }

    private void requireWholeFile() {
        if (file.path().toFile().length() < file.size() && pass.stored().getCount() < file.size()) {
            throw new Refusal("the file shrank while it was read; send it again");
        }
    }

    private Refusal brokenQuoting(CSVException broken) {
        String message = String.valueOf(broken.getMessage());
        if (message.contains("escape")) {
            return new Refusal(
                    "line " + line + " ends in an escape with nothing after it; send the file again", broken);
        }
        String fault = message.contains("EOF")
                ? "a quote is opened and never closed"
                : "text follows a closing quote, or a quote is not closed";
        return new Refusal(
                "line " + line + " has broken quoting: " + fault + "; a quote inside a quoted cell must be doubled,"
                        + " unless source.escape is set, or source.quote is none",
                broken);
    }

    @Override
    public void close() {
        pass.close();
    }

    /** Checks the limits each time that the parser refills its buffer, so that they cost nothing for each row. */
    private final class Guard extends FilterReader {
        private long rowLine;
        private long rowStart;
        private long separators;

        Guard(Reader text) {
            super(text);
        }

        /** Told otherwise, the parser's buffer returns short, and a longer delimiter across its end is missed. */
        @Override
        public boolean ready() {
            return true;
        }

        @Override
        public int read(char[] buffer, int offset, int length) throws IOException {
            int count = in.read(buffer, offset, length);
            for (int i = offset + count - 1; i >= offset; i--) {
                if (buffer[i] != ' ') {
                    lastCharacter = buffer[i];
                    break;
                }
            }
            long unpacked = pass.unpacked().getCount();
            bytesRead = pass.stored().getCount();
            if (unpacked > Limits.mostUnpacked(bytesRead)) {
                throw new Refusal("the gzip swells to more than " + Limits.GZIP_SWELL
                        + " times its size; if that is right, send the file unpacked");
            }
            if (rowLine != line) {
                rowLine = line;
                rowStart = unpacked;
                separators = 0;
                return count;
            }
            char separator = layout.delimiter().charAt(0);
            for (int i = offset; i < offset + count; i++) {
                separators += buffer[i] == separator ? 1 : 0;
            }
            if (unpacked - rowStart > Limits.ROW_BYTES + READ_AHEAD || separators > Limits.ROW_SEPARATORS) {
                throw new Refusal(
                        "line " + line + " starts a row of more than " + Limits.ROW_BYTES / Limits.MEGABYTE + " MB or "
                                + Limits.ROW_SEPARATORS + " separators; look there for a quote that is never closed");
            }
            return count;
        }
    }
}
