package dev.dimload.dimension.keys;

import static java.util.stream.Collectors.joining;

import dev.dimload.dimension.table.DimensionTable;
import dev.dimload.dimension.table.VersionColumns;
import dev.dimload.history.Values;
import dev.dimload.ledger.IssuedKeys;
import dev.dimload.ledger.Ledger;
import dev.dimload.problem.Refusal;
import dev.dimload.warehouse.Session;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** The facts of a dimension whose table was dropped or emptied, while a replay brings its members back. */
public final class StrandedFacts {
    private final Session session;
    private final DimensionTable dimension;
    private final List<FactForeignKey> foreignKeys;
    private final Placeholders placeholders;
    private final Ledger.Ticket ticket;

    public StrandedFacts(Session session, DimensionTable dimension, Ledger.Ticket ticket) {
        this.session = session;
        this.dimension = dimension;
        this.foreignKeys = FactForeignKey.all(session, dimension.feed().name());
        this.placeholders = new Placeholders(session, dimension, note -> {});
        this.ticket = ticket;
    }

    /** No new row may take a key up to this one. */
    public long highestKey() {
        return session.number("select coalesce(max(id), 0) from (" + strandedKeys() + ") stranded");
    }

    /** Before the members are merged in, which may fill some of these. Tells how many there are. */
    public int restorePlaceholders(IssuedKeys issued) {
        Map<Long, Values> keys = new TreeMap<>();
        issued.placeholders(strandedKeys())
                .forEach((id, key) -> keys.put(Long.valueOf(id), new Values(key.toArray(String[]::new))));
        placeholders.restore(keys, ticket);
        return keys.size();
    }

    /** Once the members are back. Tells how many facts were given the unknown member, which takes {@code force}. */
    public long repoint(boolean force) {
        long unknown = 0;
        for (FactForeignKey key : foreignKeys) {
            String stranded = dimension.sql("not exists (select 1 from {table} t where {id} = f.id)");
            if (key.holds(session, stranded)) {
                if (!force) {
                    throw new Refusal(
                            "some facts of %s (%s) hold surrogate keys whose member the ledger cannot tell; with --force they take the unknown member, and dimload replay %1$s --force then looks them up again",
                            key.feed(), key.name());
                }
                unknown += session.update("update %1$s set %2$s = %3$d where %2$s in (%4$s)"
                        .formatted(key.relation(), key.column(), VersionColumns.UNKNOWN, key.keys(stranded)));
            }
        }
        if (session.exists("select 1 from (" + strandedKeys() + ") stranded where id = " + VersionColumns.UNKNOWN)) {
            placeholders.addUnknown(ticket);
        }
        return unknown;
    }

    private String strandedKeys() {
        String held = foreignKeys.stream()
                .map(key -> " union select " + key.column() + " from " + key.relation())
                .collect(joining());
        return dimension.sql(
                "select id from (select null::bigint {}) held (id) where not exists (select 1 from {table} t where {id} = held.id)",
                held);
    }
}
