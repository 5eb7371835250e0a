package dev.dimload.dimension;

import dev.dimload.ledger.FactLinks;
import dev.dimload.warehouse.Session;
import dev.dimload.warehouse.Table;
import dev.dimload.warehouse.TimeColumn;
import java.util.List;
import java.util.Optional;

/** A fact column that holds a dimension's surrogate keys, as SQL over its table as {@code t}. */
record Pointer(String table, String column, String time) {
    private static final String FINGERPRINT = "md5(row(t.*)::text)";

    static Optional<Pointer> of(FactLinks.Link link, Table facts, String relation) {
        String time = Optional.ofNullable(link.time())
                .flatMap(facts::column)
                .map(column -> TimeColumn.instantSql(column, link.zone()))
                .orElse("null::timestamptz");
        return facts.column(link.column()).map(column -> new Pointer(relation, column.sql(), time));
    }

    /**
     * Runs an update that moves facts off the versions {@code m.id}, and tells how many. Nothing in a fact with no time
     * says where it was, so for each of those the ledger keeps its old key and a fingerprint.
     */
    long moveForLoad(Session session, String update, long load) {
        return session.number("""
                with moved as (%s returning m.id as was, case when %s is null then %s end as fingerprint),
                kept as (insert into dimload.fact_block select ?, 'MOVED', ?, array_agg(was || ' ' || fingerprint)
                         from (select *, row_number() over () / 5000 as block from moved where fingerprint is not null) m group by block)
                select count(*) from moved""".formatted(update, time, FINGERPRINT), load, List.of(table, column));
    }

    /** Puts the facts with no time that this load moved back on their versions, unless they have changed since. */
    long moveBack(Session session, long load) {
        String moves =
                "from dimload.fact_block, unnest(literals) as move where load_id = ? and kind = 'MOVED' and columns = ?::text[]";
        if (!session.exists("select " + moves, load, List.of(table, column))) {
            return 0;
        }
        return session.update("""
                update %1$s d set %2$s = moves.was
                from (select t.tableoid, t.ctid, %3$s as fingerprint, row_number() over (partition by %3$s) as nth
                      from %1$s t where %4$s is null) facts
                join (select split_part(move, ' ', 1)::bigint as was, split_part(move, ' ', 2) as fingerprint,
                             row_number() over (partition by split_part(move, ' ', 2)) as nth %5$s) moves using (fingerprint, nth)
                where d.tableoid = facts.tableoid and d.ctid = facts.ctid""".formatted(table, column, FINGERPRINT, time, moves), load, List.of(table, column));
    }
}
