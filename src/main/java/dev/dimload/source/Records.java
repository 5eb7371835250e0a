package dev.dimload.source;

import dev.dimload.problem.Refusal;
import java.io.FilterReader;
import java.io.IOException;
import java.io.Reader;
import java.io.UncheckedIOException;
import java.util.Iterator;
import java.util.Objects;
import org.apache.commons.csv.CSVException;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVRecord;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;

/** A file's CSV records with their line numbers, read within the {@link Limits}. */
final class Records implements AutoCloseable {
    /** More than the parser and the decoder ever read ahead. */
    private static final int READ_AHEAD = 1 << 16;

    /** Makes a lazy Commons CSV parser. */
    @FunctionalInterface
    interface Parser {
        Iterator<CSVRecord> parse(Reader text, CSVFormat format) throws IOException;
    }

    static final Parser WITHOUT_CAMEL = (text, format) -> format.parse(text).iterator();

    private final FileText file;
    private final FileText.Pass pass;
    private final Layout layout;
    private final Iterator<CSVRecord> records;
    private long line;
    private long nextLine;
    private volatile long bytesRead;

    Records(FileText file, Layout layout, Parser parser) {
        this.file = file;
        this.layout = layout;
        nextLine = layout.start().number();
        FileText.Pass opened = null;
        try {
            opened = file.open();
            pass = opened;
            Reader text = pass.reader();
            IOUtils.skipFully(text, layout.start().offset());
            records = parser.parse(new Guard(text), format(layout.delimiter()));
        } catch (IOException failure) {
            IOUtils.closeQuietly(opened);
            throw file.refusal(failure);
        }
    }

    /** Empty lines are kept, since each row's first line is known only from where the one before it ended. */
    static CSVFormat format(char delimiter) {
        return CSVFormat.RFC4180
                .builder()
                .setDelimiter(delimiter)
                .setIgnoreSurroundingSpaces(true)
                .get();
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

    long bytesRead() {
        return bytesRead;
    }

    private void requireWholeFile() {
        if (file.path().toFile().length() < file.size() && pass.stored().getCount() < file.size()) {
            throw new Refusal("the file shrank while it was read; send it again");
        }
    }

    private Refusal brokenQuoting(CSVException broken) {
        String fault = String.valueOf(broken.getMessage()).contains("EOF")
                ? "a quote is opened and never closed"
                : "text follows a closing quote, or a quote is not closed";
        return new Refusal(
                "line " + line + " has broken quoting: " + fault + "; a quote inside a quoted cell must be doubled",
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

        @Override
        public int read(char[] buffer, int offset, int length) throws IOException {
            int count = in.read(buffer, offset, length);
            long unpacked = pass.unpacked().getCount();
            bytesRead = pass.stored().getCount();
            if (unpacked > Limits.GZIP_FREE_BYTES && unpacked / Limits.GZIP_SWELL > bytesRead) {
                throw new Refusal("the gzip swells to more than " + Limits.GZIP_SWELL
                        + " times its size; if that is right, send the file unpacked");
            }
            if (rowLine != line) {
                rowLine = line;
                rowStart = unpacked;
                separators = 0;
                return count;
            }
            for (int i = offset; i < offset + count; i++) {
                separators += buffer[i] == layout.delimiter() ? 1 : 0;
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
