package dev.dimload.action.check;

import dev.dimload.dimension.keys.TrackedDimension;
import dev.dimload.dimension.table.DimensionTable;
import dev.dimload.feed.CalendarFeed;
import dev.dimload.feed.DimensionFeed;
import dev.dimload.feed.FactFeed;
import dev.dimload.feed.Feed;
import dev.dimload.feed.Lookup;
import dev.dimload.feed.RowFeed;
import dev.dimload.feed.file.Feeds;
import dev.dimload.problem.WrongSetup;
import dev.dimload.value.MessageText;
import dev.dimload.warehouse.Catalog;
import dev.dimload.warehouse.Session;
import dev.dimload.warehouse.Sql;
import dev.dimload.warehouse.Table;
import dev.dimload.warehouse.TableColumn;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Checks the tables that a feed looks up, and that its stored keys point at their rows. */
final class LookupFindings {
    private final Session session;
    private final RowFeed feed;
    private final List<Finding> findings;

    /** For each lookup whose table is sound, a query for its surrogate keys. */
    private final Map<Lookup, String> surrogates = new HashMap<>();

    private LookupFindings(Session session, RowFeed feed, List<Finding> findings) {
        this.session = session;
        this.feed = feed;
        this.findings = findings;
    }

    /** Adds to {@code findings} what is wrong with the tables that are looked up. */
    static LookupFindings ofTargets(Session session, Feeds feeds, RowFeed feed, List<Finding> findings) {
        LookupFindings check = new LookupFindings(session, feed, findings);
        for (Lookup lookup : feed.lookups()) {
            try {
                check.lookup(lookup, feeds);
            } catch (WrongSetup misfit) {
                findings.add(Finding.inFeed("lookup " + lookup.column() + ": " + misfit.getMessage()));
            }
        }
        return check;
    }

    /** Adds the keys in the feed's own table that point at nothing. */
    void checkKeysIn(Table table) {
        feed.lookups().forEach(lookup -> danglingKeys(table, lookup));
    }

    private void danglingKeys(Table table, Lookup lookup) {
        Optional<TableColumn> column = table.column(lookup.column());
        if (column.isPresent() && surrogates.containsKey(lookup)) {
            String sql = """
                    select sum(times), min(id) from (select %1$s as id, count(*) as times from %2$s where %1$s is not null group by 1) held
                    where not exists (select 1 from (%3$s) d (id) where d.id = held.id::bigint) having count(*) > 0""";
            Session.RowReader<String> finding = row -> lookup.column() + ": "
                    + MessageText.count(row.getLong(1), feed instanceof FactFeed ? "fact" : "row") + " of "
                    + table.name()
                    + (row.getLong(1) == 1 ? " points" : " point") + " at no row, such as " + row.getString(2)
                    + "; restore those rows, or "
                    + (feed instanceof FactFeed ? "load the facts again" : "replay the feed");
            session.first(sql.formatted(column.get().sql(), table.sql(), surrogates.get(lookup)), finding)
                    .ifPresent(text -> findings.add(Finding.inData(text)));
        }
    }

    private void noteSurrogates(Lookup lookup, Table table, TableColumn surrogate) {
        surrogates.put(lookup, "select %s::bigint from %s".formatted(surrogate.sql(), table.sql()));
    }

    private void lookup(Lookup lookup, Feeds feeds) {
        if (lookup.target() instanceof Lookup.OfTable target) {
            Table table = Catalog.find(session, target.table())
                    .orElseThrow(() -> new WrongSetup("the database has no table " + target.table()));
            doubledKey(table, table.require(target.key()), table.require(target.surrogate()));
            noteSurrogates(lookup, table, table.require(target.surrogate()));
            return;
        }
        Feed target = feeds.named(((Lookup.OfFeed) lookup.target()).feed());
        if (target instanceof DimensionFeed dimension) {
            TrackedDimension tracked = TrackedDimension.follow(session, dimension);
            tracked.conflictWithFacts()
                    .map(Finding::inData)
                    .filter(found -> !findings.contains(found))
                    .ifPresent(findings::add);
            tracked.table().ifPresent(found -> dimension(lookup, found));
        } else if (target instanceof CalendarFeed calendar) {
            Catalog.find(session, calendar.table())
                    .ifPresent(table -> table.column(calendar.surrogate())
                            .ifPresent(column -> noteSurrogates(lookup, table, column)));
        }
    }

    private void dimension(Lookup lookup, DimensionTable dimension) {
        if (dimension.system().surrogate().isEmpty()) {
            throw new WrongSetup(
                    "name the whole-number surrogate key of %s as system.surrogate in %s.yaml",
                    dimension.table().name(), dimension.feed().name());
        }
        noteSurrogates(lookup, dimension.table(), dimension.system().surrogate().get());
        if (lookup.missing() == Lookup.Missing.INFER && !dimension.system().canInfer()) {
            findings.add(Finding.advice(
                    "lookup %s: %s has no inferred flag, so a row whose key it lacks is a bad row; missing: unknown would load it"
                            .formatted(lookup.column(), dimension.table().name())));
        }
    }

    private void doubledKey(Table table, List<TableColumn> key, TableColumn surrogate) {
        String parts = Sql.list(key, TableColumn::text);
        String sql =
                "select concat_ws(', ', %1$s) from %2$s t where (%1$s, t.%3$s) is not null group by %1$s having count(*) > 1 limit 1";
        for (String doubled : session.texts(sql.formatted(parts, table.sql(), surrogate.sql()))) {
            findings.add(Finding.inData(table.name() + " has several rows for the key " + MessageText.value(doubled)
                    + ", so a lookup cannot choose; remove all but one"));
        }
    }
}
