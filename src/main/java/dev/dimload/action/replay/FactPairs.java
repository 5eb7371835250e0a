package dev.dimload.action.replay;

import dev.dimload.fact.FactTable;
import dev.dimload.warehouse.RowAddress;
import dev.dimload.warehouse.Session;
import dev.dimload.warehouse.Table;
import dev.dimload.warehouse.TableColumn;
import java.util.List;

/**
 * Pairs the rows in which a fact table and its rebuilt copy differ. A row is {@code alone} where no row of the other table
 * can be it: a stored one whose load is taken back, or one that the rewind brought back whole.
 *
 * @param identity SQL for what stays the same in a fact that changes, which is its {@code line}
 * @param others the columns outside the feed that tell facts with no key apart, which the loads leave empty
 */
record FactPairs(Session session, FactTable facts, Table scratch, String identity, List<TableColumn> others) {
    /**
     * Gives a temporary table with each stored row's address, the place of the {@code rebuilt} one, and their values
     * {@code before} and {@code after}. {@code stored} is the table as {@link UndoneFacts#marking} gives it.
     */
    String find(String stored) {
        String unlike = others.isEmpty() ? unlike(stored) : withoutReloaded(unlike(stored));
        String numbered =
                "line, whole, alone, case when not alone then row_number() over (partition by line, alone order by whole) end as nth";
        String pairs = session.temporaryTable("""
                select %1$s, s.rebuilt, line, l.whole as before, s.whole as after, l.alone is true as taken_back
                from (select %1$s, %2$s from %3$s where rebuilt is null) l
                full join (select rebuilt, %2$s from %3$s where rebuilt is not null) s using (line, nth)""".formatted(address().names(), numbered, unlike));
        session.update("analyze " + pairs);
        return pairs;
    }

    /** The rows of either table that have no equal in the other. */
    private String unlike(String stored) {
        return session.temporaryTable("""
                select %1$s, s.rebuilt, whole, coalesce(l.line, s.line) as line, coalesce(s.has_rest, taken_back) as alone
                from (select *, %3$s from (select %1$s, %2$s, dimload_taken_back as taken_back from %4$s t) t) l
                full join (select *, %3$s from (select t.ctid as rebuilt, %2$s, false as taken_back from %5$s t) t) s
                    using (whole, rest, taken_back, nth)
                where l.line is null or s.line is null""".formatted(
                        address().names(),
                        cells(),
                        "row_number() over (partition by whole, rest, taken_back) as nth",
                        stored,
                        scratch.sql()));
    }

    /** A row that a load made again stands for any stored row that is like it in the feed's columns. */
    private String withoutReloaded(String unlike) {
        return session.temporaryTable("""
                select * from (
                    select *, row_number() over (partition by whole, alone, rebuilt is null) as place,
                           least(count(*) over alike - count(rebuilt) over alike, count(rebuilt) over alike) as matches
                    from %s window alike as (partition by whole, alone)) counted
                where alone or place > matches""".formatted(unlike));
    }

    private String cells() {
        return "%s as line, %s as whole, %s as rest, %s as has_rest"
                .formatted(
                        identity,
                        TableColumn.rowText(facts.columns()),
                        TableColumn.rowText(others),
                        TableColumn.anyValue(others));
    }

    private RowAddress address() {
        return RowAddress.of(facts.table());
    }
}
