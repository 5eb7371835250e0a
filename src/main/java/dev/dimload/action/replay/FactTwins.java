package dev.dimload.action.replay;

import dev.dimload.ledger.FeedStates;
import dev.dimload.problem.Refusal;
import dev.dimload.value.MessageText;
import dev.dimload.warehouse.Session;
import dev.dimload.warehouse.Table;
import dev.dimload.warehouse.TableColumn;
import java.util.List;

/**
 * Facts with no key that are alike in the {@code known} columns. They may still differ in other columns that loads have
 * written, and then it matters which of them an undo or a replay takes.
 *
 * @param alsoLoaded those other columns
 */
record FactTwins(Session session, Table table, List<TableColumn> known, List<TableColumn> alsoLoaded) {
    static FactTwins of(Session session, String feed, Table table, List<TableColumn> known) {
        List<String> loaded = new FeedStates(session, feed).everLoaded();
        List<TableColumn> alsoLoaded = table.storedColumnsExcept(known).stream()
                .filter(column -> loaded.contains(column.name()))
                .toList();
        return new FactTwins(session, table, known, alsoLoaded);
    }

    /**
     * Refuses where it could as well be a differing twin that changes. Each of the {@code rows} is to become its {@code
     * dimload_after}, or to go where that is null.
     *
     * @param isAnothers SQL for a twin that is known to be none of those meant
     */
    void checkChanges(String rows, String isAnothers) {
        if (alsoLoaded.isEmpty()) {
            return;
        }
        String sql = """
                with kinds as (select %1$s as line, %2$s, %3$s as is_anothers, count(*) as copies from %4$s t group by 1, 2, 3),
                differing as (select line, sum(copies) as twins, count(*) filter (where not is_anothers) as possible_kinds
                              from kinds group by line having count(*) > 1),
                changes as (select %1$s as line, count(*) as changing, bool_or(%3$s) as takes_anothers,
                                   count(distinct coalesce(dimload_after::text, '')) as fates
                            from %5$s t group by 1)
                select line from differing join changes using (line)
                where (takes_anothers or possible_kinds > 1) and (changing < twins or fates > 1) order by 1 limit %6$d""";
        List<String> untold = session.texts(sql.formatted(
                TableColumn.rowText(known),
                TableColumn.rowText(alsoLoaded),
                isAnothers,
                table.sql(),
                rows,
                MessageText.MAX_LISTED + 1));
        if (!untold.isEmpty()) {
            throw new Refusal(
                    "facts of %s differ only in %s, so it cannot tell which of them to take: %s. Replay with that in the feed first, or give --force",
                    table.name(), String.join(" or ", TableColumn.names(alsoLoaded)), MessageText.firstOf(untold));
        }
    }
}
