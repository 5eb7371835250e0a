package dev.dimload.action.replay;

import dev.dimload.feed.FactFeed;
import dev.dimload.value.ColumnType;
import dev.dimload.value.MessageText;
import dev.dimload.warehouse.Session;
import dev.dimload.warehouse.Sql;
import dev.dimload.warehouse.Table;
import dev.dimload.warehouse.TableColumn;
import java.util.List;

/**
 * Gives a scratch table the facts as they were before some loads. The table is what it was, plus all that the loads
 * added, less all that they took away; so what it was can be counted from the ledger's blocks.
 */
record FactRewinder(Session session, FactFeed feed, LoadedFacts loaded, ComparableFacts comparable, Table scratch) {
    /** Some of what the loads wrote in these columns, and is no longer there. */
    List<String> missing(List<TableColumn> columns) {
        return session.texts("select min(%s) from %s group by %s having sum(dimload_sign) < 0 limit %d"
                .formatted(
                        TableColumn.rowText(columns),
                        signedRows(UndoneFacts.noneMarked(loaded.table())),
                        comparable.rowText(columns),
                        MessageText.MAX_LISTED + 1));
    }

    /** {@code stored} is the table as {@link UndoneFacts#marking} gives it. */
    void copyEarlierRows(String stored) {
        List<TableColumn> all = loaded.table().columns();
        List<TableColumn> key = loaded.key();
        boolean keyed = !key.isEmpty();
        // An update leaves its key there. Of the rows with one key, the earliest is as it was before the loads.
        String weight = keyed
                ? "case when dimload_effect in ('UPDATED', 'WRITTEN') then 0 else dimload_sign end"
                : "dimload_sign";
        // Twins may differ in a column that some load lacked or, with no time, in their version.
        // The earlier ones are then those that no load wrote exactly.
        boolean mayDiffer =
                !keyed && (!feed.lookups().isEmpty() || !loaded.written().equals(loaded.shared()));
        String accountedFor = mayDiffer
                ? "row_number() over (partition by %1$s order by dimload_sign desc, dimload_taken_back) > sum(dimload_sign) over (partition by %1$s)"
                        .formatted(TableColumn.rowText(loaded.written()))
                : "false";
        String sql = """
                insert into %1$s (%2$s) select %2$s from (
                  select %7$s, dimload_sign, sum(%3$s) over same as dimload_copies,
                         row_number() over (same order by dimload_sign desc, dimload_taken_back, dimload_accounted, dimload_load, dimload_place)
                             as dimload_nth
                  from (select *, %6$s as dimload_accounted from %4$s) t window same as (partition by %5$s)) counted
                where dimload_sign > 0 and dimload_nth <= dimload_copies""";
        String same = comparable.rowText(keyed ? key : loaded.shared());
        String values = Sql.list(all, column -> earlierValue(column) + " as " + column.sql());
        String columns = Sql.list(all, TableColumn::sql);
        session.update(sql.formatted(scratch.sql(), columns, weight, signedRows(stored), same, accountedFor, values));
    }

    /**
     * For a load that is about to replace rows of the scratch table again. They get the values that they had, when it first
     * did, in the columns that the feed does not name, so that undo can still bring those back.
     */
    void giveBackOtherValues(long load) {
        List<TableColumn> others = loaded.others();
        String replaced = "%s t where dimload_effect = 'REMOVED' and dimload_load = %d".formatted(loaded.kept(), load);
        if (others.isEmpty() || !session.exists("select 1 from " + replaced)) {
            return;
        }
        // A row that the rewind brought back has its own values.
        String reloaded = inSlicesOf(replaced) + " and not " + TableColumn.anyValue(others);
        String numbered = "%1$s as dimload_fact, row_number() over (partition by %1$s) as dimload_nth"
                .formatted(comparable.rowText(loaded.identity()));
        // The planner knows nothing of the scratch table's rows. It cannot make a full join a nested loop.
        String sql = """
                with paired as materialized (
                    select * from (select t.ctid as dimload_place, %3$s from %1$s t where %4$s) rebuilt
                    full join (select t.*, %3$s from %5$s) old using (dimload_fact, dimload_nth))
                update %1$s s set %2$s from paired p where s.ctid = p.dimload_place and p.dimload_load is not null""".formatted(
                        scratch.sql(),
                        Sql.list(others, column -> column.sql() + " = p." + column.sql()),
                        numbered,
                        reloaded,
                        replaced);
        session.byIndex(() -> session.update(sql));
    }

    /** A condition that only lets an index find the slices of these rows, and may let others through. */
    private String inSlicesOf(String rows) {
        return feed.identity().stream()
                .flatMap(name -> loaded.table().column(name).stream())
                .filter(column -> column.type().kind() != ColumnType.Kind.OTHER)
                .map(column -> "(%1$s is null or %1$s = any (array(select distinct %1$s from %2$s)))"
                        .formatted(column.sql(), rows))
                .reduce("true", (all, one) -> all + " and " + one);
    }

    /** The table's rows and those that the loads took away, each with the sign 1, and those that they wrote, with -1. */
    private String signedRows(String stored) {
        return """
                (select %1$s, 1 as dimload_sign, '' as dimload_effect, null::bigint as dimload_load,
                        row_number() over () as dimload_place, dimload_taken_back from %2$s t
                 union all
                 select %1$s, case when dimload_effect in ('ADDED', 'WRITTEN') then -1 else 1 end, dimload_effect, dimload_load, 0, false
                 from %3$s) t""".formatted(Sql.list(loaded.table().columns(), TableColumn::sql), stored, loaded.kept());
    }

    /** An update keeps only its load's columns. It left the others as the next load to have them, or the table, shows. */
    private String earlierValue(TableColumn column) {
        if (!loaded.joinedLater().contains(column)) {
            return column.sql();
        }
        String isUnknown = "(dimload_effect = 'UPDATED' and not " + loaded.isByWriterOf(column) + ")";
        return "case when %1$s then first_value(%2$s) over (same order by dimload_sign desc, %1$s, dimload_load) else %2$s end"
                .formatted(isUnknown, column.sql());
    }
}
