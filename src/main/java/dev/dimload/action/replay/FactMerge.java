package dev.dimload.action.replay;

import static java.util.Objects.requireNonNull;

import dev.dimload.action.replay.Differences.Change;
import dev.dimload.fact.FactTable;
import dev.dimload.feed.FactFeed;
import dev.dimload.warehouse.PickedRows;
import dev.dimload.warehouse.Results;
import dev.dimload.warehouse.RowAddress;
import dev.dimload.warehouse.Session;
import dev.dimload.warehouse.Sql;
import dev.dimload.warehouse.Table;
import dev.dimload.warehouse.TableColumn;
import java.util.List;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Makes a fact table equal to its rebuilt copy, by writing only the rows that differ. */
final class FactMerge {
    private final Session session;
    private final FactTable facts;
    private final Table scratch;
    private final RowAddress address;
    private final String pairs;
    private final Differences differences;

    private FactMerge(Session session, FactTable facts, Table scratch, String pairs, Differences differences) {
        this.session = session;
        this.facts = facts;
        this.scratch = scratch;
        this.address = RowAddress.of(facts.table());
        this.pairs = pairs;
        this.differences = differences;
    }

    /**
     * Facts with no key are paired by the {@code alwaysLoaded} columns. {@code stored} is the table as
     * {@link UndoneFacts#marking} gives it.
     */
    static FactMerge compare(
            Session session,
            FactTable facts,
            Table scratch,
            List<TableColumn> alwaysLoaded,
            String stored,
            Differences differences) {
        // Only a fact with no key is ever taken out and brought back, so only there do the other columns count.
        FactPairs pairs = isKeyed(facts)
                ? new FactPairs(
                        session, facts, scratch, Sql.rowText(facts.identity().comparable()), List.of())
                : new FactPairs(
                        session,
                        facts,
                        scratch,
                        TableColumn.rowText(facts.columns().stream()
                                .filter(alwaysLoaded::contains)
                                .toList()),
                        facts.table().storedColumnsExcept(facts.columns()));
        return new FactMerge(session, facts, scratch, pairs.find(stored), differences);
    }

    boolean changesAnything() {
        return session.exists("select 1 from " + pairs);
    }

    /** The loads in force are asked for only if a stored row is to change or go. */
    void checkNothingLost(Supplier<LoadedFacts> inForce, ComparableFacts comparable) {
        String changing = pairs + " where before is not null";
        if (!session.exists("select 1 from " + changing)) {
            return;
        }
        String feed = facts.feed().name();
        HandValueGuard guard = new HandValueGuard(
                session, feed, isKeyed(facts) ? facts.identity().columns() : facts.columns());
        String changes = withBothSides(changing);
        new FactOverwrites(session, inForce.get(), comparable, address, guard).check(changes);
        guard.checkRemoval(removed().filter(), facts.columns());
        if (!isKeyed(facts)) {
            FactTwins.of(session, feed, facts.table(), facts.columns())
                    .checkChanges("(select * from " + changes + " where not dimload_taken_back)", "false");
        }
    }

    void apply() {
        String changed = "select %s, %s from %s p join %s s on s.ctid = p.rebuilt where p.before is not null"
                .formatted(
                        address.names(),
                        Sql.list(facts.columns(), column -> "s." + column.sql()),
                        pairs,
                        scratch.sql());
        count(Change.REMOVED, "after is null", () -> removed().delete());
        count(
                Change.CHANGED,
                "before is not null and after is not null",
                () -> PickedRows.pick(session, address, changed).update(facts.columns()));
        count(Change.ADDED, "before is null", this::add);
    }

    /** The stored rows of these pairs, each with its new values in the row {@code dimload_after}. */
    private String withBothSides(String some) {
        String rowType = session.temporaryTable(
                "select %s from %s limit 0".formatted(Sql.list(facts.columns(), TableColumn::sql), scratch.sql()));
        String stored =
                session.temporaryTable("select p.*, t.*" + pick(some).filter().from());
        return session.temporaryTable("""
                select * from (select distinct on (%1$s) %1$s as dimload_address, * from %2$s) stored
                join (select %1$s as dimload_address, after::%3$s as dimload_after, taken_back as dimload_taken_back
                      from %4$s) pairs using (dimload_address)""".formatted(Sql.rowText(address.names()), stored, rowType, some));
    }

    private PickedRows removed() {
        return pick(pairs + " where after is null");
    }

    private PickedRows pick(String some) {
        return PickedRows.pick(session, address, "select " + address.names() + " from " + some);
    }

    /** Rows from before the loads bring the values of columns that the feed does not name. */
    private long add() {
        List<TableColumn> columns = facts.table().storedColumns();
        String values = Sql.list(
                columns, column -> facts.columns().contains(column) ? "t." + column.sql() : column.orDefault());
        return session.update(
                "insert into %s (%s) overriding system value select %s from %s t join %s p on t.ctid = p.rebuilt where p.before is null"
                        .formatted(
                                facts.table().sql(),
                                Sql.list(columns, TableColumn::sql),
                                values,
                                scratch.sql(),
                                pairs));
    }

    private void count(Change change, String condition, LongSupplier statement) {
        long rows = session.number("select count(*) from " + pairs + " where " + condition);
        if (rows > 0) {
            facts.table().expecting(rows).accept(statement.getAsLong());
            differences.count(change, rows);
            for (@Nullable
            String[] pair : session.list(
                    "select line, before, after from " + pairs + " where " + condition + " order by 1 limit 10",
                    row -> Results.cells(row, 3))) {
                differences.describe(change, requireNonNull(pair[0]), null, pair[1], pair[2]);
            }
        }
    }

    private static boolean isKeyed(FactTable facts) {
        return facts.feed().mode() == FactFeed.LoadMode.KEY;
    }
}
