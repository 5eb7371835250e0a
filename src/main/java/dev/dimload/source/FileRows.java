package dev.dimload.source;

import dev.dimload.value.Notation;
import dev.dimload.value.Texts;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.NoSuchElementException;
import org.jspecify.annotations.Nullable;

/** The rows of a text file, between its header and its footer. */
final class FileRows implements Rows {
    /** All that is needed to read a file, and to read it again. */
    record Plan(FileText file, Layout layout, int footer, Notation notation, Records.Parser parser) {}

    /** How many lone remarks, such as "Printed by Ann", may stand between a totals row and the end. */
    private static final int MAX_REMARKS = 4;

    private static final int MAX_REMARK_LENGTH = 1000;

    private final Plan plan;
    private final boolean judgesLastRow;
    private final Records records;
    private final RowShape shape;
    private final Deque<SourceRow> ahead = new ArrayDeque<>();
    private boolean headerAhead;
    private boolean ended;
    private boolean endedInFooter;
    private @Nullable String belowTotals;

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

    @Override
    public boolean hasNext() {
        while (!ended && mustReadOn()) {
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

    /** Stays one row, the footer and any remarks ahead, so that the last rows are known as such. */
    private boolean mustReadOn() {
        int spare = ahead.size() - 2;
        return spare < plan.footer() || (spare - MAX_REMARKS < plan.footer() && isRemark(ahead.getLast()));
    }

    /** A spreadsheet pads a remark with separators, so that it has the shape of a row. */
    private static boolean isRemark(SourceRow row) {
        int filled = 0;
        for (String cell : row.cells()) {
            if (!Texts.isBlank(cell) && (++filled > 1 || cell.length() > MAX_REMARK_LENGTH)) {
                return false;
            }
        }
        return row.cells().length > 1;
    }

    @Override
    public SourceRow next() {
        if (!hasNext()) {
            throw new NoSuchElementException();
        }
        SourceRow row = ahead.remove();
        return ended && judgesLastRow ? judged(row, ahead.size() - plan.footer()) : row;
    }

    private SourceRow judged(SourceRow last, int rowsBelow) {
        if (belowTotals != null) {
            return new SourceRow(last.line(), last.cells(), belowTotals);
        }
        if (!ahead.stream().limit(rowsBelow).allMatch(FileRows::isRemark)) {
            return last;
        }
        String advice = "set source.footer to " + (plan.footer() + rowsBelow + 1) + " to leave it out";
        if (TotalsRow.is(last, () -> new FileRows(plan, false))) {
            endedInFooter = true;
            belowTotals = "is a remark below the totals row; " + advice;
            return new SourceRow(last.line(), last.cells(), "is a totals row; " + advice);
        }
        boolean tooShort = last.cells()[last.cells().length - 1] == null;
        if (!tooShort || rowsBelow > 0) {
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
