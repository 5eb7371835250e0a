package dev.dimload.action;

import dev.dimload.ledger.FeedStates;
import dev.dimload.problem.Refusal;
import dev.dimload.value.MessageText;
import dev.dimload.warehouse.RowAddress;
import dev.dimload.warehouse.Session;
import dev.dimload.warehouse.Table;
import dev.dimload.warehouse.TableColumn;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Facts with no key that are alike in the {@code known} columns. They may still differ in other columns that loads have
 * written, and then it matters which of them an undo or a replay takes.
 */
final class FactTwins {
    private final Session session;
    private final Table table;
    private final List<TableColumn> known;
    private final List<TableColumn> alsoLoaded;

    FactTwins(Session session, String feed, Table table, List<TableColumn> known) {
        this.session = session;
        this.table = table;
        this.known = known;
        List<String> loaded = new FeedStates(session, feed).everLoaded();
        this.alsoLoaded = table.storedColumnsExcept(known).stream()
                .filter(column -> loaded.contains(column.name()))
                .toList();
    }

    /** A relation with all a table's rows as {@link #marking} gives them, and none marked. */
    static String unmarked(Table table) {
        return "(select %s, t.*, false as dimload_taken_back from %s t)"
                .formatted(RowAddress.of(table).selected(), table.sql());
    }

    /**
     * A relation with the table's rows and their addresses, in which those that a load wrote are {@code
     * dimload_taken_back}. {@code kept} has the ledger's copies of that load's rows, and of any later load's.
     */
    String marking(long load, String kept) {
        return joined("left join", load, kept);
    }

    /** The same with only the marked rows. */
    String writtenBy(long load, String kept) {
        return "(select * from " + joined("join", load, kept) + " t where dimload_taken_back)";
    }

    /** Refuses where these rows could as well be their twins, and one of them has another load's value to lose. */
    void checkRemoval(String rows) {
        checkChanges("(select *, null::text as dimload_after from " + rows + " t)");
    }

    /** The same for rows that are to become their {@code dimload_after}, or to go where that is null. */
    void checkChanges(String rows) {
        if (alsoLoaded.isEmpty()) {
            return;
        }
        // One twin may be empty where another has the default, and either could be that of a load without the column.
        List<String> untold = session.texts("""
                select line
                from (select line, sum(copies) as twins, count(*) filter (where not has_other) > 1 as blanks_differ
                      from (select %1$s as line, %3$s, %5$s as has_other, count(*) as copies from %2$s t group by 1, 2, 3) kinds
                      group by line having count(*) > 1) differing
                join (select %1$s as line, count(*) as changing, count(distinct coalesce(dimload_after::text, '')) as fates,
                             bool_or(%5$s) as loses from %4$s t group by 1) changes using (line)
                where (loses or blanks_differ) and (changing < twins or fates > 1) order by 1 limit %6$d""".formatted(
                        TableColumn.rowText(known),
                        table.sql(),
                        TableColumn.rowText(alsoLoaded),
                        rows,
                        hasOtherValue(),
                        MessageText.MAX_LISTED + 1));
        if (!untold.isEmpty()) {
            throw new Refusal(
                    "facts of %s differ only in %s, so it cannot tell which of them to take: %s. Replay with that in the feed first, or give --force",
                    table.name(), String.join(" or ", TableColumn.names(alsoLoaded)), MessageText.firstOf(untold));
        }
    }

    /** Twins with no other value are taken first. Otherwise the newest are the later loads', and the next are this one's. */
    private String joined(String join, long load, String kept) {
        String line = TableColumn.rowText(known);
        String copies = """
                select %s as dimload_line, count(*) filter (where dimload_load = %d) as dimload_own,
                       count(*) filter (where dimload_load > %2$d and not %s) as dimload_later
                from %s t group by 1""".formatted(line, load, hasOtherValue(), kept);
        String stored = "select %s, t.*, %s as dimload_line, %s as dimload_has_other, t.ctid as dimload_ctid from %s t"
                .formatted(RowAddress.of(table).selected(), line, hasOtherValue(), table.sql());
        return """
                (select *, (row_number() over twins - dimload_later between 1 and dimload_own) is true as dimload_taken_back
                 from (%s) stored %s (%s) copies using (dimload_line)
                 window twins as (partition by dimload_line order by dimload_has_other, %s))""".formatted(stored, join, copies, newestFirst());
    }

    private String hasOtherValue() {
        return alsoLoaded.stream().map(TableColumn::hasOwnValue).reduce("false", "(%s or %s)"::formatted);
    }

    /** A sequence tells the order even after an update has moved a row. */
    private String newestFirst() {
        return Stream.concat(
                        table.columns().stream()
                                .filter(column -> column.sequence() != null)
                                .map(TableColumn::sql),
                        Stream.of("dimload_ctid"))
                .map(name -> name + " desc")
                .collect(Collectors.joining(", "));
    }
}
