package dev.dimload.source.delimited;

import dev.dimload.feed.TextFormat;
import dev.dimload.problem.Refusal;
import dev.dimload.source.Limits;
import dev.dimload.value.Texts;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.csv.CSVParser;
import org.apache.commons.csv.CSVRecord;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.input.CharSequenceReader;
import org.jspecify.annotations.Nullable;

/** The start of a file, where any line can be tried as a row with any delimiter. Titles need not be valid CSV. */
final class Head {
    private static final Pattern SEPARATOR_LINE = Pattern.compile("(?i)\"?sep=([^\"\\r\\n])\"?(?:\\1| )*+");
    private static final Pattern POWERSHELL_TYPE = Pattern.compile("\"?#TYPE [^,;|\\t]++[,;|\\t]*+");
    private static final Pattern LINE = Pattern.compile("([^\\r\\n]*+)(\\r\\n?|\\n|\\z)");
    private static final Pattern ONLY_SEPARATORS = Pattern.compile("[,;|\\s]*+");
    private static final Pattern WIDE_CHARACTERS = Pattern.compile("(?s)(.?\\x00){2}");

    /** Enough to judge the last row that could be the header by the rows below it. */
    private static final int LINES_KEPT = Limits.TITLE_ROWS + 50;

    /** A line that is neither blank nor a {@link Decoration}. {@code offset} counts characters from the start of the text. */
    record Line(long number, int offset) {}

    /** A row that starts on {@code line}. It has no cells where its quoting is broken. */
    record Row(Line line, String delimiter, List<String> cells, long lastLine) {}

    private final String text;
    private final boolean whole;
    private final TextFormat format;
    private final List<Line> lines = new ArrayList<>();
    private @Nullable String declaredDelimiter;
    private Line start = new Line(1, 0);

    private Head(String text, boolean whole, TextFormat format) {
        this.format = format;
        this.text = text;
        this.whole = whole;
        requireNarrow(text);
        Matcher line = LINE.matcher(text);
        for (long number = 1; lines.size() < LINES_KEPT && line.find(); number++) {
            Matcher declaration = SEPARATOR_LINE.matcher(line.group(1));
            boolean cut = !whole && line.group(2).isEmpty();
            if (number == 1 && declaration.matches()) {
                declaredDelimiter = declaration.group(1);
                start = new Line(2, line.end());
            } else if (number == start.number()
                    && POWERSHELL_TYPE.matcher(line.group(1)).matches()) {
                start = new Line(number + 1, line.end());
            } else if (!cut
                    && !Decoration.is(new String[] {line.group(1)})
                    && !Texts.isBlank(line.group(1))
                    && !ONLY_SEPARATORS.matcher(line.group(1)).matches()) {
                lines.add(new Line(number, line.start()));
            }
        }
    }

    static void requireNarrow(String start) {
        if (WIDE_CHARACTERS.matcher(start).lookingAt()) {
            throw new Refusal("the file starts with NUL bytes; if it is UTF-16 with no byte-order mark, "
                    + "set source.encoding to UTF-16LE or UTF-16BE");
        }
    }

    static Head of(FileText file, TextFormat format) {
        try (FileText.Pass pass = file.open()) {
            StringWriter text = new StringWriter();
            long length = IOUtils.copyLarge(pass.reader(), text, 0, Limits.HEAD_CHARACTERS);
            return new Head(text.toString(), length < Limits.HEAD_CHARACTERS, format);
        } catch (IOException failure) {
            throw file.refusal(failure);
        }
    }

    /** The same text under other settings. */
    Head readAs(TextFormat other) {
        return new Head(text, whole, other);
    }

    TextFormat format() {
        return format;
    }

    String text() {
        return text;
    }

    String text(Line line) {
        Matcher found = LINE.matcher(text);
        return found.find(line.offset()) ? found.group(1) : "";
    }

    Dialect dialect(String delimiter) {
        return new Dialect(delimiter, format.quoting());
    }

    /** Whether this is all of the file. */
    boolean isWhole() {
        return whole;
    }

    /** What Excel's {@code sep=} line says. */
    @Nullable
    String declaredDelimiter() {
        return declaredDelimiter;
    }

    /** The first line after any {@code sep=} or {@code #TYPE} line. */
    Line start() {
        return start;
    }

    /** A {@code sep=} line is read, and so does not count. */
    boolean hasTextAbove(Line line) {
        return text.substring(0, line.offset())
                .lines()
                .skip(declaredDelimiter == null ? 0 : 1)
                .anyMatch(above -> !ONLY_SEPARATORS.matcher(above).matches());
    }

    List<Line> lines() {
        return lines;
    }

    Row row(Line line, String delimiter) {
        try (CSVParser parser = dialect(delimiter).format().parse(new CharSequenceReader(text, line.offset()))) {
            CSVRecord cells = parser.iterator().next();
            return new Row(line, delimiter, cells.toList(), line.number() + parser.getCurrentLineNumber() - 1);
        } catch (IOException | UncheckedIOException brokenQuoting) {
            return new Row(line, delimiter, List.of(), line.number());
        }
    }

    /** The rows as this delimiter makes them, one after another, less those that the feed skips and its trailer. */
    List<Row> rows(String delimiter) {
        List<Row> rows = new ArrayList<>();
        for (Line line : lines) {
            if (rows.isEmpty() || line.number() > rows.get(rows.size() - 1).lastLine()) {
                rows.add(row(line, delimiter));
            }
        }
        List<LinePattern> leftOut = LinePattern.all(
                Stream.concat(format.skip().stream(), Stream.ofNullable(format.trailer()))
                        .toList(),
                dialect(delimiter));
        rows.removeIf(row ->
                leftOut.stream().anyMatch(pattern -> pattern.matches(row.cells().toArray(String[]::new))));
        return rows;
    }

    /** The rows from this one on. */
    List<Row> from(Row first) {
        return Stream.concat(
                        Stream.of(first),
                        rows(first.delimiter()).stream()
                                .filter(row -> row.line().number() > first.lastLine()))
                .toList();
    }
}
