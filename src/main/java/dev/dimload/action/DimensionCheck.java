package dev.dimload.action;

import dev.dimload.dimension.keys.TrackedDimension;
import dev.dimload.dimension.load.DimensionParser;
import dev.dimload.dimension.table.HistoryCheck;
import dev.dimload.feed.DimensionFeed;
import dev.dimload.warehouse.Session;
import dev.dimload.warehouse.TableColumn;
import java.util.ArrayList;
import java.util.List;

/** Checks a dimension feed against the database, and the history in its table. */
public final class DimensionCheck {
    private DimensionCheck() {}

    /** Rolls the session back. */
    public static List<Finding> source(Session session, DimensionFeed feed) {
        return SourceCheck.of(session, feed.intake().source(), DimensionParser.wanted(feed));
    }

    public static List<Finding> table(Session session, TrackedDimension tracked) {
        List<Finding> findings = new ArrayList<>();
        tracked.movedAway()
                .map(Finding::inFeed)
                .or(() -> tracked.conflictWithFacts().map(Finding::inData))
                .ifPresent(findings::add);
        tracked.checkFeed();
        tracked.table().ifPresent(dimension -> {
            List<TableColumn> written = new ArrayList<>(dimension.slots());
            written.addAll(dimension.system().columns());
            findings.addAll(ColumnCheck.of(dimension.table(), dimension.feed().columns(), written));
            if (!dimension.key().isIndexed() && !dimension.table().owned()) {
                findings.add(Finding.advice(dimension.key().indexAdvice()));
            }
            new HistoryCheck(session, dimension).all().forEach(found -> findings.add(Finding.inData(found)));
        });
        return findings;
    }
}
