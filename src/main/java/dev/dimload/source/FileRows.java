package dev.dimload.source;

import dev.dimload.value.Notation;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.NoSuchElementException;

/** The rows of a text file, between its header and its footer. */
final class FileRows implements Rows {
    /** All that is needed to read a file, and to read it again. */
    record Plan(FileText file, Layout layout, int footer, Notation notation, Records.Parser parser) {}

    private final Plan plan;
    private final boolean judgesLastRow;
    private final Records records;
    private final RowShape shape;
    private final Deque<SourceRow> ahead = new ArrayDeque<>();
    private boolean headerAhead;
    private boolean ended;
    private boolean endedInFooter;

    FileRows(Plan plan) {
        this(plan, true);
    }

    private FileRows(Plan plan, boolean judgesLastRow) {
        this.plan = plan;
        this.judgesLastRow = judgesLastRow;
        shape = new RowShape(plan.layout().header());
        headerAhead = plan.layout().startsWithHeader();
        records = new Records(plan.file(), plan.layout(), plan.parser());
    }

    /** Stays one row and the footer ahead, so that the last row is known as such. */
    @Override
    public boolean hasNext() {
        while (!ended && ahead.size() - 2 < plan.footer()) {
            String[] cells = records.next();
            if (cells == null) {
                ended = true;
            } else if (headerAhead) {
                headerAhead = false;
            } else if (!RowShape.isBlank(cells)) {
                ahead.add(shape.row(records.line(), cells));
            }
        }
        return ahead.size() > plan.footer();
    }

    @Override
    public SourceRow next() {
        if (!hasNext()) {
            throw new NoSuchElementException();
        }
        SourceRow row = ahead.remove();
        return ended && judgesLastRow && ahead.size() == plan.footer() ? judged(row) : row;
    }

    private SourceRow judged(SourceRow last) {
        String advice = "set source.footer to " + (plan.footer() + 1) + " to leave it out";
        if (TotalsRow.is(last, () -> new FileRows(plan, false))) {
            endedInFooter = true;
            return new SourceRow(last.line(), last.cells(), "is a totals row; " + advice);
        }
        boolean tooShort = last.cells()[last.cells().length - 1] == null;
        if (!tooShort) {
            return last;
        }
        endedInFooter = Cells.countFilled(Arrays.asList(last.cells())) == 1;
        return new SourceRow(
                last.line(),
                last.cells(),
                last.problem() + "; the file is cut short, or if this is a footer, " + advice);
    }

    /** Whether the last row that was read is a totals row or a lone remark. */
    boolean endedInFooter() {
        return endedInFooter;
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
