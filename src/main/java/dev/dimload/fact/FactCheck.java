package dev.dimload.fact;

import dev.dimload.dimension.DimensionTable;
import dev.dimload.feed.CalendarFeed;
import dev.dimload.feed.Column;
import dev.dimload.feed.DimensionFeed;
import dev.dimload.feed.FactFeed;
import dev.dimload.feed.Lookup;
import dev.dimload.feed.file.Feeds;
import dev.dimload.ledger.FeedStates;
import dev.dimload.load.ColumnCheck;
import dev.dimload.load.Finding;
import dev.dimload.load.SourceCheck;
import dev.dimload.problem.WrongSetup;
import dev.dimload.value.Shown;
import dev.dimload.warehouse.Catalog;
import dev.dimload.warehouse.KeyProbe;
import dev.dimload.warehouse.Session;
import dev.dimload.warehouse.Sql;
import dev.dimload.warehouse.Table;
import dev.dimload.warehouse.TableColumn;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Checks a fact feed against its table and the tables that it looks up. It only reads. */
public final class FactCheck {
    private final Session session;
    private final FactFeed feed;
    private final List<Finding> findings = new ArrayList<>();

    private FactCheck(Session session, FactFeed feed) {
        this.session = session;
        this.feed = feed;
    }

    public static List<Finding> of(Session session, FactFeed feed, Feeds feeds) {
        FactCheck check = new FactCheck(session, feed);
        check.findings.addAll(SourceCheck.of(session, feed.intake().source(), FactParser.wanted(feed)));
        Catalog.find(session, feed.table()).ifPresent(table -> {
            check.columns(table);
            check.noting("", () -> check.key(table));
        });
        feed.lookups()
                .forEach(lookup -> check.noting("lookup " + lookup.column() + ": ", () -> check.lookup(lookup, feeds)));
        return check.findings;
    }

    public static List<Finding> of(Session session, CalendarFeed calendar) {
        return Catalog.find(session, calendar.table()).stream()
                .filter(table -> table.column(calendar.surrogate()).isEmpty())
                .map(table -> Finding.inFeed(table.lacks(calendar.surrogate())))
                .toList();
    }

    private void columns(Table table) {
        FactTable.problems(feed, table).forEach(problem -> findings.add(Finding.inFeed(problem)));
        Stream<String> names = Stream.concat(
                feed.columns().stream().map(Column::name),
                feed.lookups().stream().map(Lookup::column));
        findings.addAll(ColumnCheck.of(table, feed.columns(), present(table, names.toList())));
    }

    private void key(Table table) {
        new FeedStates(session, feed.name())
                .latest()
                .filter(state ->
                        feed.mode() == FactFeed.Mode.KEY && !state.shape().key().isEmpty())
                .filter(state -> state.table().equals(table.name().toString()) && table.hasRows(session))
                .ifPresent(state -> state.checkKey(feed.name(), feed.identity()));
        List<TableColumn> identity = present(table, feed.identity());
        if (!table.owned() && identity.size() == feed.identity().size()) {
            adviseIndex(table, identity);
        }
    }

    private void lookup(Lookup lookup, Feeds feeds) {
        if (lookup.target() instanceof Lookup.OfTable target) {
            Table table = Catalog.find(session, target.table())
                    .orElseThrow(() -> new WrongSetup("the database has no table " + target.table()));
            for (String name : Stream.concat(target.key().stream(), Stream.of(target.surrogate()))
                    .toList()) {
                if (table.column(name).isEmpty()) {
                    throw new WrongSetup(table.lacks(name));
                }
            }
            doubledKey(
                    table,
                    present(table, target.key()),
                    table.column(target.surrogate()).orElseThrow());
        } else if (feeds.named(((Lookup.OfFeed) lookup.target()).feed()) instanceof DimensionFeed dimension) {
            DimensionTable.find(session, dimension).ifPresent(found -> dimension(lookup, found));
        }
    }

    private void dimension(Lookup lookup, DimensionTable dimension) {
        if (dimension.system().surrogate().isEmpty()) {
            throw new WrongSetup("name the whole-number surrogate key of %s as system.surrogate in %s.yaml"
                    .formatted(dimension.table().name(), dimension.feed().name()));
        }
        if (lookup.missing() == Lookup.Missing.INFER && !dimension.system().canInfer()) {
            findings.add(Finding.advice(
                    "lookup %s: %s has no inferred flag, so a fact whose key it lacks is a bad row; missing: unknown would load it"
                            .formatted(lookup.column(), dimension.table().name())));
        }
    }

    private void doubledKey(Table table, List<TableColumn> key, TableColumn surrogate) {
        String parts = Sql.list(key, TableColumn::text);
        session.first(
                        "select concat_ws(', ', %1$s) from %2$s t where (%1$s, t.%3$s) is not null group by %1$s having count(*) > 1 limit 1"
                                .formatted(parts, table.sql(), surrogate.sql()),
                        row -> row.getString(1))
                .ifPresent(value -> findings.add(Finding.inData(
                        "%s has several rows for the key %s, so a lookup cannot choose; remove all but one"
                                .formatted(table.name(), Shown.value(value)))));
    }

    private void adviseIndex(Table table, List<TableColumn> key) {
        if (!key.isEmpty() && !table.isIndexedOn(key, false)) {
            findings.add(Finding.advice("%s has no index on %s, so each load scans it; this would help: %s"
                    .formatted(table.name(), Sql.list(key, TableColumn::name), KeyProbe.indexFor(table, key, false))));
        }
    }

    private void noting(String prefix, Runnable check) {
        try {
            check.run();
        } catch (WrongSetup misfit) {
            findings.add(Finding.inFeed(prefix + misfit.getMessage()));
        }
    }

    private static List<TableColumn> present(Table table, List<String> names) {
        return names.stream().flatMap(name -> table.column(name).stream()).toList();
    }
}
