package dev.dimload.action.check;

import dev.dimload.dimension.keys.TrackedDimension;
import dev.dimload.dimension.load.DimensionLoad;
import dev.dimload.dimension.load.FeedChangeDetector;
import dev.dimload.dimension.table.FormerKeyErasures;
import dev.dimload.dimension.table.HistoryCheck;
import dev.dimload.fact.StarSchema;
import dev.dimload.feed.CalendarFeed;
import dev.dimload.feed.Column;
import dev.dimload.feed.DimensionFeed;
import dev.dimload.feed.FactFeed;
import dev.dimload.feed.Feed;
import dev.dimload.feed.file.Feeds;
import dev.dimload.ledger.FeedStates;
import dev.dimload.problem.Refusal;
import dev.dimload.problem.WrongSetup;
import dev.dimload.value.ColumnType;
import dev.dimload.warehouse.Catalog;
import dev.dimload.warehouse.Session;
import dev.dimload.warehouse.Table;
import dev.dimload.warehouse.TableColumn;
import dev.dimload.warehouse.TableDdl;
import dev.dimload.warehouse.server.Database;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;

/** Checks a feed against the database, and the history in its table. It changes nothing. */
public final class Check {
    private Check() {}

    /** The worst first. */
    public static List<Finding> of(Database database, Feeds feeds, Feed feed) {
        try {
            List<Finding> findings = Session.read(database, session -> {
                if (feed instanceof DimensionFeed dimension) {
                    return ofDimension(session, feeds, dimension);
                }
                return feed instanceof FactFeed facts
                        ? FactCheck.of(session, facts, feeds)
                        : ofCalendar(session, (CalendarFeed) feed);
            });
            return findings.stream()
                    .sorted(Comparator.comparing(Finding::level).reversed())
                    .toList();
        } catch (WrongSetup | Refusal stopped) {
            return List.of(Finding.inFeed(stopped.getMessage()));
        }
    }

    public static boolean tableExists(Database database, Feed feed) {
        return Session.read(
                database, session -> Catalog.find(session, feed.table()).isPresent());
    }

    private static List<Finding> ofDimension(Session session, Feeds feeds, DimensionFeed feed) {
        List<Finding> findings = new ArrayList<>(SourceCheck.of(session, feeds, feed, DimensionLoad.headers(feed)));
        feed.todo().forEach(point -> findings.add(new Finding(Finding.Level.TO_DO, point)));
        LookupFindings lookups = LookupFindings.ofTargets(session, feeds, feed, findings);
        try {
            TrackedDimension tracked = TrackedDimension.follow(session, feed);
            new StarSchema(session, feeds)
                    .followFacts(feed)
                    .map(Finding::inData)
                    .ifPresent(findings::add);
            tracked.movedAway()
                    .map(Finding::inFeed)
                    .or(() -> tracked.conflictWithFacts().map(Finding::inData))
                    .ifPresent(findings::add);
            tracked.checkFeed();
            tracked.table().ifPresent(dimension -> {
                findings.addAll(ofColumns(dimension.table(), feed.columns(), dimension.filledColumns()));
                lookups.checkKeysIn(dimension.table());
                if (tracked.isAsLoaded()
                        && new FeedStates(session, feed.name())
                                .latest()
                                .filter(state -> FeedChangeDetector.seals(state.shape(), dimension))
                                .isPresent()) {
                    findings.add(Finding.advice(
                            "the rules of history have changed, so the next load seals the versions written until now; "
                                    + FeedChangeDetector.REPLAY_ADVICE.formatted(feed.name())));
                }
                if (!dimension.key().isIndexed() && !dimension.table().owned()) {
                    findings.add(Finding.advice(dimension.key().indexAdvice()));
                }
                new HistoryCheck(session, dimension).all().forEach(found -> findings.add(Finding.inData(found)));
            });
            new FormerKeyErasures(session, feed).checkNone();
        } catch (WrongSetup misfit) {
            findings.add(Finding.inFeed(misfit.getMessage()));
        }
        return findings;
    }

    private static List<Finding> ofCalendar(Session session, CalendarFeed calendar) {
        return Catalog.find(session, calendar.table()).stream()
                .filter(table -> table.column(calendar.surrogate()).isEmpty())
                .map(table -> Finding.inFeed(table.lacks(calendar.surrogate())))
                .toList();
    }

    /** Compares a feed's columns with its table's. {@code written} holds every column of the table that a load fills. */
    static List<Finding> ofColumns(Table table, List<Column> columns, Collection<TableColumn> written) {
        List<Finding> findings = new ArrayList<>();
        TableDdl.retypeAdvice(table, columns).forEach(advice -> findings.add(Finding.advice(advice)));
        for (Column column : columns) {
            TableColumn stored = table.column(column.name()).orElse(null);
            // Text is what a column has when the feed file names no type.
            boolean statesType = !column.type().equals(ColumnType.TEXT);
            if (table.owned() && stored == null) {
                findings.add(Finding.advice("the next load adds the column " + column.name() + " to " + table.name()));
            } else if (!table.owned()
                    && stored != null
                    && statesType
                    && !column.type().equals(stored.type())) {
                findings.add(Finding.advice("%s is read as %s, its type in the table, not as the feed's %s"
                        .formatted(column.name(), stored.type(), column.type())));
            }
        }
        table.columns().stream()
                .filter(column -> column.notNull() && column.generator() == null && !written.contains(column))
                .forEach(column -> findings.add(Finding.inFeed(
                        "%s.%s is NOT NULL with no default, and the feed does not fill it; add it to the feed, or give it a default"
                                .formatted(table.name(), column.name()))));
        return findings;
    }
}
