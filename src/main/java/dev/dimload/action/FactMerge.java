package dev.dimload.action;

import static java.util.Objects.requireNonNull;

import dev.dimload.action.Differences.Change;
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
    private static final String PAIRS = "pg_temp.dimload_pairs";

    private final Session session;
    private final FactTable facts;
    private final Table scratch;
    private final RowAddress address;
    private final HandValueGuard guard;
    private final Differences differences;

    private FactMerge(Session session, FactTable facts, Table scratch, Differences differences) {
        this.session = session;
        this.facts = facts;
        this.scratch = scratch;
        this.address = RowAddress.of(facts.table());
        this.guard = new HandValueGuard(
                session, facts.feed().name(), isKeyed() ? facts.identity().columns() : facts.columns());
        this.differences = differences;
    }

    /** Facts with no key are paired by the {@code alwaysLoaded} columns. */
    static FactMerge compare(
            Session session, FactTable facts, Table scratch, List<TableColumn> alwaysLoaded, Differences differences) {
        FactMerge merge = new FactMerge(session, facts, scratch, differences);
        merge.pair(alwaysLoaded);
        return merge;
    }

    boolean changesAnything() {
        return session.exists("select 1 from " + PAIRS);
    }

    /** The loads in force are asked for only if a stored row is to change or go. */
    void checkNothingLost(Supplier<LoadedFacts> inForce) {
        String changing = PAIRS + " where before is not null";
        if (session.exists("select 1 from " + changing)) {
            new FactOverwrites(session, inForce.get(), address, guard).check(withBothSides(changing));
            guard.checkRemoval(removed().filter(), facts.columns());
        }
    }

    void apply() {
        String changed = "select %s, %s from %s p join %s s on s.ctid = p.rebuilt where p.before is not null"
                .formatted(
                        address.names(),
                        Sql.list(facts.columns(), column -> "s." + column.sql()),
                        PAIRS,
                        scratch.sql());
        count(Change.REMOVED, "after is null", () -> removed().delete());
        count(
                Change.CHANGED,
                "before is not null and after is not null",
                () -> PickedRows.pick(session, address, changed).update(facts.columns()));
        count(Change.ADDED, "before is null", this::add);
    }

    /** Pairs the rows that differ. One that the rewind brought back whole is added as it is, since no stored row is it. */
    private void pair(List<TableColumn> alwaysLoaded) {
        String line = isKeyed()
                ? Sql.rowText(facts.identity().comparable())
                : TableColumn.rowText(
                        facts.columns().stream().filter(alwaysLoaded::contains).toList());
        // Only a fact with no key is ever taken out and brought back.
        List<TableColumn> others = isKeyed() ? List.of() : FactTable.others(facts.feed(), facts.table());
        String unlike = others.isEmpty() ? unlike(line, others) : withoutReloaded(unlike(line, others));
        String byLine =
                "line, whole, case when not restored then row_number() over (partition by line, restored order by whole) end as nth";
        session.update("""
                create temp table %1$s on commit drop as select %2$s, s.rebuilt, line, l.whole as before, s.whole as after
                from (select %2$s, %3$s from %4$s where rebuilt is null) l
                full join (select rebuilt, %3$s from %4$s where rebuilt is not null) s using (line, nth)""".formatted(PAIRS, address.names(), byLine, unlike));
        session.update("analyze " + PAIRS);
    }

    /**
     * The rows of either table that have no equal in the other, in the feed's columns and in these. A stored row has its
     * address, and a rebuilt one its place. The loads leave the {@code others} empty, so a row with such a value is restored.
     */
    private String unlike(String line, List<TableColumn> others) {
        String cells = "%s as line, %s as whole, %s as rest, %s as has_rest"
                .formatted(
                        line,
                        TableColumn.rowText(facts.columns()),
                        TableColumn.rowText(others),
                        TableColumn.anyValue(others));
        return session.temporaryTable("""
                select %1$s, s.rebuilt, whole, coalesce(l.line, s.line) as line, s.has_rest is true as restored
                from (select *, %4$s from (select %2$s, %3$s from %5$s t) t) l
                full join (select *, %4$s from (select t.ctid as rebuilt, %3$s from %6$s t) t) s using (whole, rest, nth)
                where l.line is null or s.line is null""".formatted(
                        address.names(),
                        address.selected(),
                        cells,
                        "row_number() over (partition by whole, rest) as nth",
                        facts.table().sql(),
                        scratch.sql()));
    }

    /** A row that a load made again stands for any stored row that is like it in the feed's columns. */
    private String withoutReloaded(String unlike) {
        return session.temporaryTable("""
                select * from (
                    select *, row_number() over (partition by whole, rebuilt is null, restored) as place,
                           least(count(*) filter (where rebuilt is null) over alike,
                                 count(*) filter (where rebuilt is not null and not restored) over alike) as matches
                    from %s window alike as (partition by whole)) counted
                where restored or place > matches""".formatted(unlike));
    }

    /** These pairs in the form that {@link FactOverwrites#check} takes. */
    private String withBothSides(String pairs) {
        String rowType = session.temporaryTable(
                "select %s from %s limit 0".formatted(Sql.list(facts.columns(), TableColumn::sql), scratch.sql()));
        String stored =
                session.temporaryTable("select p.*, t.*" + pick(pairs).filter().from());
        return session.temporaryTable("""
                select * from (select distinct on (%1$s) %1$s as dimload_address, * from %2$s) stored
                join (select %1$s as dimload_address, after::%3$s as dimload_after from %4$s) pairs using (dimload_address)""".formatted(Sql.rowText(address.names()), stored, rowType, pairs));
    }

    private PickedRows removed() {
        return pick(PAIRS + " where after is null");
    }

    private PickedRows pick(String pairs) {
        return PickedRows.pick(session, address, "select " + address.names() + " from " + pairs);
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
                                PAIRS));
    }

    private void count(Change change, String pairs, LongSupplier statement) {
        long rows = session.number("select count(*) from " + PAIRS + " where " + pairs);
        if (rows > 0) {
            facts.table().expecting(rows).accept(statement.getAsLong());
            differences.count(change, rows);
            for (@Nullable
            String[] pair : session.list(
                    "select line, before, after from " + PAIRS + " where " + pairs + " order by 1 limit 10",
                    row -> Results.cells(row, 3))) {
                differences.describe(change, requireNonNull(pair[0]), null, pair[1], pair[2]);
            }
        }
    }

    private boolean isKeyed() {
        return facts.feed().mode() == FactFeed.LoadMode.KEY;
    }
}
