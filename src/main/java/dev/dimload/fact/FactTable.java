package dev.dimload.fact;

import dev.dimload.feed.FactFeed;
import dev.dimload.feed.Lookup;
import dev.dimload.history.Key;
import dev.dimload.history.Verdict.Difference;
import dev.dimload.ledger.FactLinks;
import dev.dimload.ledger.KnownTables;
import dev.dimload.problem.WrongSetup;
import dev.dimload.warehouse.Catalog;
import dev.dimload.warehouse.KeyColumns;
import dev.dimload.warehouse.Results;
import dev.dimload.warehouse.RowAddress;
import dev.dimload.warehouse.Session;
import dev.dimload.warehouse.Table;
import dev.dimload.warehouse.TableColumn;
import dev.dimload.warehouse.TableDdl;
import dev.dimload.warehouse.TableWriter;
import dev.dimload.warehouse.TimeColumn;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A fact feed bound to its table.
 *
 * @param columns the feed's columns and then its lookups, which is the order of a fact's cells
 * @param identity the columns of {@code key} or {@code replace}
 */
public record FactTable(FactFeed feed, Table table, List<TableColumn> columns, KeyColumns identity) {

    /** Why the feed cannot load the table, in a sentence each. */
    public static List<String> problems(FactFeed feed, Table table) {
        List<String> problems = new ArrayList<>();
        for (String name : definitions(feed).keySet()) {
            if (!table.owned() && table.column(name).isEmpty()) {
                problems.add(table.lacks(name));
            }
        }
        table.obstacle().ifPresent(problems::add);
        Optional<TableColumn> time = Optional.ofNullable(feed.time()).flatMap(table::column);
        if (time.isPresent() && !time.get().type().isPointInTime()) {
            problems.add("time names " + feed.time() + ", which must be a date or a timestamp; give it such a type");
        }
        return problems;
    }

    /** Creates a missing table, and adds new columns to one of dimload's own. */
    public static FactTable prepare(Session session, FactFeed feed, Optional<Table> found) {
        FactTable facts = extend(
                session, feed, found.orElseGet(() -> TableDdl.create(session, feed.table(), definitions(feed), 100)));
        TableDdl.allowChanges(session, facts.table());
        new KnownTables(session).insert(feed.name(), true, facts.table());
        return facts;
    }

    /** The same for a table that the ledger is not to know. */
    public static FactTable extend(Session session, FactFeed feed, Table existing) {
        Table table = TableDdl.addMissing(session, existing, definitions(feed));
        List<String> problems = problems(feed, table);
        if (!problems.isEmpty()) {
            throw new WrongSetup(feed.name() + ".yaml: " + String.join("; ", problems));
        }

        return bind(session, feed, table);
    }

    private static FactTable bind(Session session, FactFeed feed, Table table) {
        List<TableColumn> columns = table.require(definitions(feed).keySet());
        return new FactTable(
                feed, table, columns, KeyColumns.of(session, table, table.require(feed.identity()), false));
    }

    Key key() {
        return identity.in(columns);
    }

    /** For a fact that was found by its key, and found alone. */
    RowAddress address() {
        return RowAddress.of(identity);
    }

    Optional<TableColumn> time() {
        return Optional.ofNullable(feed.time()).flatMap(table::column);
    }

    /** What names a fact in a report: its key, or all of it. */
    String show(Fact fact) {
        return feed.mode() == FactFeed.LoadMode.KEY
                ? key().show(fact.values())
                : fact.values().range(0, feed.columns().size()).toString();
    }

    /** Where a fact differs from the stored row that it updates. */
    List<Difference> differences(Fact fact) {
        TableWriter.Update update = fact.update();
        return update == null
                ? List.of()
                : IntStream.range(0, columns.size())
                        .filter(i -> !Objects.equals(update.before()[i], update.after()[i]))
                        .mapToObj(i -> new Difference(columns.get(i).name(), update.before()[i], update.after()[i]))
                        .toList();
    }

    /** Enters which of its columns point at a dimension, and the time of its latest fact. */
    void link(Session session, String dimension, @Nullable Instant latestLoaded) {
        FactLinks links = new FactLinks(session);
        String time = time().map(TableColumn::name).orElse(null);
        List<FactLinks.Link> known = links.ofFacts(feed.name());
        for (Lookup lookup : feed.lookupsOf(dimension)) {
            String column = table.require(lookup.column()).name();
            boolean tracked =
                    known.stream().anyMatch(link -> link.column().equals(column) && Objects.equals(link.time(), time));
            Instant latest = tracked
                    ? latestLoaded
                    : time().flatMap(stored -> latestStored(session, stored)).orElse(null);
            links.insert(new FactLinks.Link(feed.name(), dimension, column, time, feed.zone(), latest));
        }
    }

    private Optional<Instant> latestStored(Session session, TableColumn time) {
        String sql = "select least(max(%s), '9999-01-01') as latest from %s t having count(t.%s) > 0"
                .formatted(new TimeColumn(time, feed.zone()).instantSql(), table.sql(), time.sql());
        return session.first(sql, row -> Results.requiredInstant(row, "latest"));
    }

    /** Not unique, since re-pointing can bring two facts onto one version where a lookup is part of the key. */
    public FactTable index(Session session) {
        if (!table.owned() || identity.isIndexed()) {
            return this;
        }
        session.update(identity.createIndex());
        return bind(session, feed, Catalog.reread(session, table));
    }

    /** Those of the table's columns that the feed fills. */
    public static List<TableColumn> filled(FactFeed feed, Table table) {
        return definitions(feed).keySet().stream()
                .flatMap(name -> table.column(name).stream())
                .toList();
    }

    private static Map<String, String> definitions(FactFeed feed) {
        Map<String, String> definitions = new LinkedHashMap<>();
        feed.columns()
                .forEach(column -> definitions.put(column.name(), column.type().sql()));
        feed.lookups().forEach(lookup -> definitions.put(lookup.column(), "bigint"));
        return definitions;
    }
}
