package dev.dimload.ledger;

import dev.dimload.feed.TableName;
import dev.dimload.warehouse.Table;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import org.jspecify.annotations.Nullable;

/**
 * What the ledger knows of a feed's table.
 *
 * @param name as it was at the feed's last load
 * @param oid the table that it is today: the one with its OID, else the one with its name; null where both are gone
 * @param sameOid false after a restore, or where the table was dropped
 * @param columns the names by their numbers in the table, in order
 */
public record KnownTable(
        String feed,
        boolean holdsFacts,
        TableName name,
        @Nullable Long oid,
        boolean sameOid,
        SortedMap<Integer, String> columns,
        List<SampleRow> sample) {

    /** A dimension row: its surrogate key, a hash of its business key, and the transaction that wrote it. */
    public record SampleRow(long id, long key, long writer) {}

    public boolean is(Table table) {
        return oid != null && oid == table.oid();
    }

    /** From the old name to the new, for each column that has been renamed. */
    public Map<String, String> renamedIn(Table table) {
        Map<String, String> renamed = new HashMap<>();
        int position = 0;
        for (Map.Entry<Integer, String> column : columns.entrySet()) {
            position++;
            // A restore numbers the columns anew, and closes the gaps of dropped ones.
            int number = sameOid && is(table) ? column.getKey() : position;
            table.columns().stream()
                    .filter(now -> now.number() == number && !now.name().equals(column.getValue()))
                    .filter(now -> (sameOid && is(table))
                            || (table.column(column.getValue()).isEmpty() && !columns.containsValue(now.name())))
                    .forEach(now -> renamed.put(column.getValue(), now.name()));
        }
        // A column that took the name of a dropped one stands in for that one.
        Set<String> oldNames = Set.copyOf(renamed.keySet());
        renamed.values().removeIf(name -> columns.containsValue(name) && !oldNames.contains(name));
        return renamed;
    }
}
