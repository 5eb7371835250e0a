package dev.dimload.ledger;

import dev.dimload.warehouse.Session;
import dev.dimload.warehouse.Sql;
import java.util.List;

/** What the ledger keeps of facts that were re-pointed, so that undo can follow them. SQL here calls the facts {@code t}. */
public record FactMoves(Session session) {
    private static final String FINGERPRINT = "md5(row(t.*)::text)";

    /**
     * Runs an update that moves facts off the versions {@code m.id}, and tells how many. Nothing in a fact with no time
     * says where it was, so for each of those the ledger keeps its old key and a fingerprint.
     */
    public long move(long load, FactLinks.Link link, String update, String time) {
        return session.number("""
                with moved as (%s returning m.id as was, case when %s is null then %s end as fingerprint),
                kept as (insert into dimload.fact_block select ?, 'MOVED', ?, array_agg(was || ' ' || fingerprint)
                         from (select *, row_number() over () / 5000 as block from moved where fingerprint is not null) m group by block)
                select count(*) from moved""".formatted(update, time, FINGERPRINT), load, List.of(link.factFeed(), link.column()));
    }

    /** Puts the facts with no time that this load moved back on their versions, unless they have changed since. */
    public long moveBack(long load, FactLinks.Link link, String table, String time) {
        List<String> label = List.of(link.factFeed(), link.column());
        String moves =
                "from dimload.fact_block, unnest(literals) as move where load_id = ? and kind = 'MOVED' and columns = ?::text[]";
        if (!session.exists("select " + moves, load, label)) {
            return 0;
        }
        return session.update("""
                update %1$s d set %2$s = moves.was
                from (select t.tableoid, t.ctid, %3$s as fingerprint, row_number() over (partition by %3$s) as nth
                      from %1$s t where %4$s is null) facts
                join (select split_part(move, ' ', 1)::bigint as was, split_part(move, ' ', 2) as fingerprint,
                             row_number() over (partition by split_part(move, ' ', 2)) as nth %5$s) moves using (fingerprint, nth)
                where d.tableoid = facts.tableoid and d.ctid = facts.ctid""".formatted(table, Sql.name(link.column()), FINGERPRINT, time, moves), load, label);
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
        session.update(
                "update %1$s t set %2$s = f.kept from dimload.forwarding f where f.dimension = ? and f.gone = t.%2$s"
                        .formatted(copy, Sql.name(link.column())),
                link.dimension());
    }
}
