package dev.dimload.ledger;

import dev.dimload.warehouse.PickedRows;
import dev.dimload.warehouse.RowAddress;
import dev.dimload.warehouse.Session;
import dev.dimload.warehouse.Sql;
import dev.dimload.warehouse.Table;
import dev.dimload.warehouse.TableColumn;
import java.util.List;

/** What the ledger keeps of facts that were re-pointed, so that undo can follow them. SQL here calls the facts {@code t}. */
public record FactMoves(Session session) {

    /**
     * Runs an update that moves facts off the versions {@code m.id}, and tells how many. Nothing in a fact with no time
     * says where it was, so for each of those the ledger keeps its old key and a fingerprint.
     */
    public long move(long load, FactLinks.Link link, Table facts, String update, String time) {
        // Citus returns no row's text from an update, so the values come out, of those facts alone.
        String values = Sql.list(
                facts.columns(),
                column -> "case when %1$s is null then t.%2$s end as %2$s".formatted(time, column.sql()));
        String sql = """
                with moved as (%s returning case when %s is null then m.id end as dimload_was, %s),
                kept as (insert into dimload.fact_block select ?, 'MOVED', ?, array_agg(move)
                         from (select dimload_was || ' ' || %s as move, row_number() over () / 5000 as block from moved t where dimload_was is not null) m
                         group by block)
                select count(*) from moved""".formatted(update, time, values, fingerprint(facts));
        return session.number(sql, load, List.of(link.factFeed(), link.column()));
    }

    /** Puts the facts with no time that this load moved back on their versions, unless they have changed since. */
    public long moveBack(long load, FactLinks.Link link, Table facts, String time) {
        List<String> label = List.of(link.factFeed(), link.column());
        String moves =
                "from dimload.fact_block, unnest(literals) as move where load_id = ? and kind = 'MOVED' and columns = ?::text[]";
        if (!session.exists("select 1 " + moves, load, label)) {
            return 0;
        }
        RowAddress address = RowAddress.of(facts);
        TableColumn column = facts.require(link.column());
        String query = """
                select %1$s, moves.was::%2$s as %3$s
                from (select %4$s, %5$s as fingerprint, row_number() over (partition by %5$s) as nth
                      from %6$s t where %7$s is null) facts
                join (select split_part(move, ' ', 1)::bigint as was, split_part(move, ' ', 2) as fingerprint,
                             row_number() over (partition by split_part(move, ' ', 2)) as nth %8$s) moves using (fingerprint, nth)""".formatted(
                        address.names(),
                        column.type().castSql(),
                        column.sql(),
                        address.selected(),
                        fingerprint(facts),
                        facts.sql(),
                        time,
                        moves);
        return PickedRows.pick(session, address, query, load, label).update(List.of(column));
    }

    /** The ledger stores it, so it must never change. */
    private static String fingerprint(Table facts) {
        return "md5(row(" + Sql.list(facts.columns(), column -> "t." + column.sql()) + ")::text)";
    }

    /** Whether a dimension may have had other versions when this load of facts ran than its loads before that give today. */
    public boolean wasRewrittenSince(String dimension, long load) {
        return session.exists("""
                select 1 from dimload.repair
                where feed = ? and kind = 'replay' and done_at > (select started_at from dimload.load where id = ?)
                union all
                select 1 from dimload.load where feed = ? and (status = 'undone'
                  or id > ? and exists (select 1 from dimload.fact_block where load_id = id and kind = 'MOVED'))""", dimension, load, dimension, load);
    }

    /** For loads that can no longer be undone. */
    public void prune(List<Long> loads) {
        session.update(
                "delete from dimload.fact_block where load_id = any (?) and kind = 'MOVED'",
                loads.stream().mapToLong(Long::longValue).toArray());
    }

    /** {@code heirs} is a query for each surrogate key that is about to go, as {@code gone}, beside another of its member, as {@code kept}. */
    public void forward(String dimension, String heirs) {
        session.update(
                "update dimload.forwarding f set kept = h.kept from (" + heirs
                        + ") h where f.dimension = ? and f.kept = h.gone",
                dimension);
        session.update(
                "insert into dimload.forwarding select ?, gone, kept from (" + heirs
                        + ") h on conflict (dimension, gone) do update set kept = excluded.kept",
                dimension);
    }

    /** Replaces the surrogate keys that have gone, in a copy of facts that the ledger kept. */
    public void followForwarding(FactLinks.Link link, String copy) {
        followForwarding(link.dimension(), copy, link.column());
    }

    /** The same in a column of any table. */
    public void followForwarding(String dimension, String table, String column) {
        session.update(
                "update %1$s t set %2$s = f.kept from dimload.forwarding f where f.dimension = ? and f.gone = t.%2$s"
                        .formatted(table, Sql.name(column)),
                dimension);
    }
}
