package dev.dimload.action.replay;

import dev.dimload.warehouse.RowAddress;
import dev.dimload.warehouse.Table;
import dev.dimload.warehouse.TableColumn;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Finds the stored facts of a load that is being taken back, among their {@linkplain FactTwins twins}. */
final class UndoneFacts {
    private final FactTwins twins;
    private final long load;
    private final String kept;
    private final String isAnothers;

    /**
     * A value in a column that the load lacked shows that a twin is another load's.
     *
     * @param twins by the columns in which the ledger has the load's rows
     * @param kept a relation with the ledger's copies of those rows, and of any later load's
     * @param forgotten the columns that those loads wrote, but that their copies lack since a replay
     */
    UndoneFacts(FactTwins twins, long load, String kept, List<String> forgotten) {
        this.twins = twins;
        this.load = load;
        this.kept = kept;
        this.isAnothers = twins.alsoLoaded().stream()
                .filter(column -> !forgotten.contains(column.name()))
                .map(TableColumn::hasOwnValue)
                .reduce("false", "(%s or %s)"::formatted);
    }

    /** A relation with all a table's rows as {@link #marking} gives them, for when no load is taken back. */
    static String noneMarked(Table table) {
        return "(select %s, t.*, false as dimload_taken_back from %s t)"
                .formatted(RowAddress.of(table).selected(), table.sql());
    }

    /** A relation with all the table's rows, each with its address. Those of the load are {@code dimload_taken_back}. */
    String marking() {
        return ranked("left join");
    }

    /** The same with only the load's rows. */
    String rows() {
        return "(select * from " + ranked("join") + " t where dimload_taken_back)";
    }

    /** Refuses where these rows could as well be twins that differ from them. */
    void checkCertain() {
        twins.checkChanges("(select *, null::text as dimload_after from " + rows() + " t)", isAnothers);
    }

    /** Of the twins that may be the load's, the newest are those of the later loads, and the next are its own. */
    private String ranked(String join) {
        Table table = twins.table();
        String line = TableColumn.rowText(twins.known());
        String copies = """
                select %s as dimload_line, count(*) filter (where dimload_load = %d) as dimload_own,
                       count(*) filter (where dimload_load > %2$d and not %s) as dimload_later
                from %s t group by 1""".formatted(line, load, isAnothers, kept);
        String stored =
                "select %s, t.*, %s as dimload_line, %s as dimload_is_anothers, t.ctid as dimload_ctid from %s t"
                        .formatted(RowAddress.of(table).selected(), line, isAnothers, table.sql());
        return """
                (select *, (row_number() over twins - dimload_later between 1 and dimload_own) is true as dimload_taken_back
                 from (%s) stored %s (%s) copies using (dimload_line)
                 window twins as (partition by dimload_line order by dimload_is_anothers, %s))""".formatted(stored, join, copies, newestFirst(table));
    }

    /** An order for rows that have their place as {@code dimload_ctid}. A sequence or a time stamp tells it even after an update has moved a row. */
    static String newestFirst(Table table) {
        Stream<String> serials = table.columns().stream()
                .filter(column -> column.sequence() != null)
                .map(TableColumn::sql);
        Stream<String> times = table.columns().stream()
                .filter(column -> column.generator() != null && column.type().isPointInTime())
                .map(TableColumn::sql);
        return Stream.of(serials, times, Stream.of("dimload_ctid"))
                .flatMap(names -> names)
                .map(name -> name + " desc nulls last")
                .collect(Collectors.joining(", "));
    }
}
