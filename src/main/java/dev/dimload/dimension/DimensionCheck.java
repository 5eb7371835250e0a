package dev.dimload.dimension;

import dev.dimload.feed.DimensionFeed;
import dev.dimload.load.ColumnCheck;
import dev.dimload.load.Finding;
import dev.dimload.load.SourceCheck;
import dev.dimload.problem.WrongSetup;
import dev.dimload.warehouse.Session;
import dev.dimload.warehouse.TableColumn;
import java.util.ArrayList;
import java.util.List;

/** Checks a dimension feed against the database, and the history in its table. It only reads. */
public final class DimensionCheck {
    private DimensionCheck() {}

    public static List<Finding> of(Session session, DimensionFeed feed) {
        List<Finding> findings =
                new ArrayList<>(SourceCheck.of(session, feed.intake().source(), RowParser.wanted(feed)));
        try {
            DimensionTable.find(session, feed).ifPresent(dimension -> {
                List<TableColumn> written = new ArrayList<>(dimension.slots());
                written.addAll(dimension.system().columns());
                findings.addAll(ColumnCheck.of(dimension.table(), feed.columns(), written));
                if (!dimension.isIndexed() && !dimension.table().owned()) {
                    findings.add(Finding.advice(dimension.indexAdvice()));
                }
                new HistoryCheck(session, dimension).all().forEach(found -> findings.add(Finding.inData(found)));
            });
        } catch (WrongSetup misfit) {
            findings.add(Finding.inFeed(misfit.getMessage()));
        }
        return findings;
    }
}
