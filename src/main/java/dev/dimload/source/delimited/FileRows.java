package dev.dimload.source.delimited;

import dev.dimload.feed.TextFormat;
import dev.dimload.problem.Refusal;
import dev.dimload.source.ExpectedHeader;
import dev.dimload.source.Header;
import dev.dimload.source.Rows;
import dev.dimload.source.SourceRow;
import dev.dimload.source.TextEnd;
import dev.dimload.value.Notation;
import dev.dimload.value.Roundings;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.stream.Stream;
import org.apache.camel.CamelContext;
import org.jspecify.annotations.Nullable;

/** The rows of a text file, between its header and its footer. */
final class FileRows implements Rows {
    /** All that is needed to read a file, and to read it again. */
    record Plan(
            FileText file,
            Layout layout,
            TextFormat format,
            Notation notation,
            List<ExpectedHeader> wanted,
            CamelContext camel) {}

    /** How many lone remarks, such as "Printed by Ann", may stand below the table. */
    private static final int MAX_REMARKS = 20;

    /** Rows this long are no remarks, and holding many of them back would fill the heap. */
    private static final int MAX_REMARK_LENGTH = 10_000;

    private static final int PROFILED_ROWS = 100;

    private final Plan plan;
    private final boolean judgesEnd;
    private final Records records;
    private final RowShape shape;
    private final RowProfile profile;
    private final List<LinePattern> skip;
    private final List<LinePattern> trailer;
    private final int heldBack;
    private final LeftOutLines skipped;
    private final LeftOutLines decorations;
    private final Roundings roundings = new Roundings();
    private final Deque<SourceRow> ahead = new ArrayDeque<>();
    private @Nullable TableEnd end;
    private @Nullable SourceRow ready;
    private @Nullable SourceRow lastData;
    private String[] lastRecord = {};
    private long lastRecordLine;
    private long dataRows;
    private boolean counted;

    FileRows(Plan plan) {
        this(plan, true);
    }

    private FileRows(Plan plan, boolean judgesEnd) {
        this.plan = plan;
        this.judgesEnd = judgesEnd;
        Layout layout = plan.layout();
        shape = new RowShape(layout.header());
        profile = new RowProfile(layout.header().namedWidth());
        skip = LinePattern.all(plan.format().skip(), layout.dialect());
        trailer = LinePattern.all(Stream.ofNullable(plan.format().trailer()).toList(), layout.dialect());
        heldBack = plan.format().footer() + trailer.size();
        skipped = new LeftOutLines("as source.skip says", layout.delimiter());
        decorations = new LeftOutLines("as not data", layout.delimiter());
        records = new Records(plan.file(), layout, plan.camel());
    }

    @Override
    public boolean hasNext() {
        while (ready == null) {
            while (end == null && mustReadOn()) {
                readRecord();
            }
            SourceRow row = ahead.poll();
            if (row == null) {
                return false;
            }
            if (isDecoration(row)) {
                requireStatedCount(row);
                decorations.add(row);
            } else {
                take(row);
            }
        }
        return true;
    }

    @Override
    public SourceRow next() {
        SourceRow row = hasNext() ? ready : null;
        if (row == null) {
            throw new NoSuchElementException();
        }
        ready = null;
        return row;
    }

    /** Stays one row, the footer and any remarks ahead, so that the last rows are known as such. */
    private boolean mustReadOn() {
        int spare = ahead.size() - 2 - heldBack;
        if (spare < 0) {
            return true;
        }
        SourceRow last = ahead.getLast();
        return spare < MAX_REMARKS && TableEnd.isRemark(last) && Cells.length(last.cells()) <= MAX_REMARK_LENGTH;
    }

    private void readRecord() {
        String[] cells = records.next();
        if (cells == null) {
            reachEnd();
            return;
        }
        boolean isHeader = lastRecordLine == 0 && plan.layout().startsWithHeader();
        lastRecord = cells;
        lastRecordLine = records.line();
        if (isHeader || RowShape.isBlank(cells)) {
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
        end = new TableEnd(plan, profile, List.copyOf(ahead), dataRows);
        end.removeDeclared();
        if (judgesEnd) {
            end.judge(() -> new FileRows(plan, false));
        }
        ahead.clear();
        ahead.addAll(end.rows());
    }

    /** A list that is printed in pages repeats its header, with the rule below it, on each of them. */
    private boolean isDecoration(SourceRow row) {
        if (RowShape.isRepeatedHeader(row)) {
            return !ahead.isEmpty() && Decoration.isRule(ahead.getFirst().cells());
        }
        return Decoration.is(row.cells()) || (dataRows == 0 && Decoration.isUnderline(row.cells()));
    }

    /** Only the first count is the table's own. Any later one is of another statement. */
    private void requireStatedCount(SourceRow row) {
        OptionalLong stated = Decoration.statedCount(row.cells());
        if (stated.isEmpty() || counted || (dataRows == 0 && !ahead.isEmpty())) {
            return;
        }
        counted = true;
        if (stated.getAsLong() < dataRows || stated.getAsLong() > dataRows + skipped.count()) {
            throw new Refusal("line " + row.line() + " counts " + stated.getAsLong() + " rows, but the file has "
                    + dataRows + " above it; send it again, or leave the line out with source.skip");
        }
    }

    private void take(SourceRow row) {
        if (++dataRows <= PROFILED_ROWS) {
            profile.add(row);
        }
        lastData = row;
        ready = row;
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
        if (last == '\n' || last == '\r' || (lastRecord.length == 1 && RowShape.isBlank(lastRecord))) {
            return TextEnd.LINE_END;
        }
        if (lastData == null || lastData.line() != lastRecordLine) {
            return TextEnd.OTHER;
        }
        String value = lastRecord[lastRecord.length - 1];
        boolean quoted = Objects.equals(plan.format().quoting().quote(), last);
        boolean trailingSeparator = value.isEmpty() && lastRecord.length > header().namedWidth();
        return quoted || trailingSeparator ? TextEnd.OTHER : new TextEnd.InValue(lastRecordLine, value);
    }

    @Override
    public Roundings roundings() {
        return roundings;
    }

    @Override
    public List<String> notes() {
        List<String> notes = new ArrayList<>();
        if (plan.layout().linesAbove()) {
            notes.add("left out, as not data: the lines above the table, which starts on line "
                    + plan.layout().start().number());
        }
        notes.addAll(decorations.notes());
        notes.addAll(skipped.notes());
        List<Integer> read = plan.wanted().stream().map(header()::positionOf).toList();
        shape.unnamedWithValues()
                .filter(position -> !read.isEmpty() && !read.contains(position))
                .forEach(position -> notes.add("ignored, as the feed has no column for them: the values under "
                        + header().label(position) + ", which has no name in the header"));
        notes.addAll(roundings.notes());
        return notes;
    }

    @Override
    public Header header() {
        return plan.layout().header();
    }

    @Override
    public Notation notation(int position) {
        return plan.notation();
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
    public boolean sharesConnection() {
        return false;
    }

    @Override
    public void close() {
        records.close();
    }
}
