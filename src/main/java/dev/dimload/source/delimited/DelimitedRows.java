package dev.dimload.source.delimited;

import dev.dimload.problem.Refusal;
import dev.dimload.source.Header.ExpectedHeader;
import dev.dimload.source.Rows;
import dev.dimload.source.Rows.TextEnd;
import dev.dimload.source.SourceRow;
import dev.dimload.value.Notation;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The rows of a text file, between its header and its footer. */
final class DelimitedRows extends Rows {
    /** How many lone remarks, such as "Printed by Ann", may stand below the table. */
    private static final int MAX_REMARKS = 20;

    /** Rows this long are no remarks, and holding many of them back would fill the heap. */
    private static final int MAX_REMARK_LENGTH = 10_000;

    private static final int PROFILED_ROWS = 100;

    private final TableLayout layout;
    private final Notation notation;
    private final List<ExpectedHeader> expected;
    private final boolean judgesEnd;
    private final CsvRecords records;
    private final RowShapeCheck shape;
    private final MemberProfile profile;
    private final List<LinePattern> skip;
    private final List<LinePattern> trailer;
    private final int heldBack;
    private final LeftOutLines skipped = new LeftOutLines("as source.skip says");
    private final LeftOutLines nonData = new LeftOutLines("as not data");

    private final Deque<SourceRow> ahead = new ArrayDeque<>();
    private @Nullable TableEnd end;

    private @Nullable SourceRow lastData;
    private String[] lastRecord = {};
    private long lastRecordLine;
    private long dataRows;
    private boolean counted;

    DelimitedRows(TableLayout layout, Notation notation, List<ExpectedHeader> expected) {
        this(layout, notation, expected, true);
    }

    private DelimitedRows(TableLayout layout, Notation notation, List<ExpectedHeader> expected, boolean judgesEnd) {
        super(layout.header());
        this.layout = layout;
        this.notation = notation;
        this.expected = expected;
        this.judgesEnd = judgesEnd;
        shape = new RowShapeCheck(layout.header());
        profile = new MemberProfile(layout.header().namedWidth());
        skip = LinePattern.all(layout.format().skip(), layout.dialect());
        trailer = LinePattern.all(Stream.ofNullable(layout.format().trailer()).toList(), layout.dialect());
        heldBack = layout.format().footer() + trailer.size();
        records = new CsvRecords(layout);
    }

    @Override
    protected @Nullable SourceRow readNext() {
        while (true) {
            while (end == null && mustReadOn()) {
                readRecord();
            }
            SourceRow row = ahead.poll();
            if (row == null) {
                return null;
            }
            if (!isNonData(row)) {
                if (++dataRows <= PROFILED_ROWS) {
                    profile.add(row);
                }
                lastData = row;
                return row;
            }
            requireStatedCount(row);
            nonData.add(row);
        }
    }

    /**
     * Whether more rows must be read ahead. The footer, the trailer and any remarks can only be recognised at the end
     * of the file, so they and the row above them must still be in the queue by then.
     */
    private boolean mustReadOn() {
        int spare = ahead.size() - 2 - heldBack;
        if (spare < 0) {
            return true;
        }
        SourceRow last = ahead.getLast();
        return spare < MAX_REMARKS && TableEnd.isRemark(last) && RawCells.length(last.cells()) <= MAX_REMARK_LENGTH;
    }

    private void readRecord() {
        String[] cells = records.next();
        if (cells == null) {
            reachEnd();
            return;
        }
        boolean isHeader = lastRecordLine == 0 && layout.startsWithHeader();
        lastRecord = cells;
        lastRecordLine = records.line();
        if (isHeader || RowShapeCheck.isBlank(cells)) {
            return;
        }
        if (!skip.isEmpty() && anyMatches(skip, cells) && !anyMatches(trailer, cells)) {
            skipped.add(new SourceRow(lastRecordLine, cells, null));
        } else {
            ahead.add(shape.row(lastRecordLine, cells));
        }
    }

    private static boolean anyMatches(List<LinePattern> patterns, String[] cells) {
        return patterns.stream().anyMatch(pattern -> pattern.matches(cells));
    }

    private void reachEnd() {
        if (lastData != null && !TableEnd.isRemark(lastData)) {
            profile.add(lastData);
        }
        end = new TableEnd(layout, profile, List.copyOf(ahead), dataRows);
        end.removeDeclared();
        if (judgesEnd) {
            end.judge(() -> new DelimitedRows(layout, notation, expected, false));
        }
        ahead.clear();
        ahead.addAll(end.rows());
    }

    /** A list that is printed in pages repeats its header, with the rule below it, on each of them. */
    private boolean isNonData(SourceRow row) {
        if (RowShapeCheck.isRepeatedHeader(row)) {
            return !ahead.isEmpty() && NonDataLines.isRule(ahead.getFirst().cells());
        }
        return NonDataLines.matches(row.cells()) || (dataRows == 0 && NonDataLines.isUnderline(row.cells()));
    }

    /**
     * Checks a line such as "(2 rows affected)". Only the first one counts this table; later ones belong to other
     * statements.
     */
    private void requireStatedCount(SourceRow row) {
        OptionalLong stated = NonDataLines.statedCount(row.cells());
        if (stated.isEmpty() || counted || (dataRows == 0 && !ahead.isEmpty())) {
            return;
        }
        counted = true;
        if (stated.getAsLong() < dataRows || stated.getAsLong() > dataRows + skipped.count) {
            throw new Refusal("line " + row.line() + " counts " + stated.getAsLong() + " rows, but the file has "
                    + dataRows + " above it; send it again, or leave the line out with source.skip");
        }
    }

    /** How many more rows {@code source.footer} would have to leave out. Known once the last row has been taken. */
    int undeclaredFooter() {
        return end == null ? 0 : end.undeclaredFooter();
    }

    /** Whether the last row that was taken is the file's last, with no decoration below it. */
    boolean endsInData() {
        List<SourceRow> last = end == null ? List.of() : end.rows();
        return !last.isEmpty() && last.get(last.size() - 1).equals(lastData);
    }

    @Override
    public TextEnd textEnd() {
        char last = records.lastCharacter();
        if (last == '\n' || last == '\r' || (lastRecord.length == 1 && RowShapeCheck.isBlank(lastRecord))) {
            return TextEnd.LINE_END;
        }
        if (lastData == null || lastData.line() != lastRecordLine) {
            return TextEnd.OTHER;
        }
        String value = lastRecord[lastRecord.length - 1];
        boolean quoted = Objects.equals(layout.format().quoting().quote(), last);
        boolean trailingSeparator = value.isEmpty() && lastRecord.length > header().namedWidth();
        return quoted || trailingSeparator ? TextEnd.OTHER : new TextEnd.InValue(lastRecordLine, value);
    }

    @Override
    public List<String> notes() {
        List<String> notes = new ArrayList<>();
        if (layout.linesAbove()) {
            notes.add("left out, as not data: the lines above the table, which starts on line "
                    + layout.start().number());
        }
        notes.addAll(nonData.notes());
        notes.addAll(skipped.notes());
        List<Integer> read = expected.stream().map(header()::positionOf).toList();
        shape.unnamedWithValues()
                .filter(position -> !read.isEmpty() && !read.contains(position))
                .forEach(position -> notes.add("ignored, as the feed has no column for them: the values under "
                        + header().label(position) + ", which has no name in the header"));
        notes.addAll(roundings().notes());
        return notes;
    }

    @Override
    public Notation notation(int position) {
        return notation;
    }

    @Override
    public String place(long line) {
        return "line " + line;
    }

    @Override
    public long bytesRead() {
        return records.bytesRead();
    }

    @Override
    public void close() {
        records.close();
    }

    /** The lines that were left out for one reason, of which a note shows the first few. */
    private final class LeftOutLines {
        private static final int SHOWN = 3;

        private final String reason;

        private final List<String> first = new ArrayList<>();
        private long count;

        LeftOutLines(String reason) {
            this.reason = reason;
        }

        void add(SourceRow row) {
            if (++count <= SHOWN) {
                first.add(layout.show(row));
            }
        }

        List<String> notes() {
            String more = count > SHOWN ? " and " + (count - SHOWN) + " more" : "";
            return count == 0 ? List.of() : List.of("left out, " + reason + ": " + String.join(", ", first) + more);
        }
    }
}
