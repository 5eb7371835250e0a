package dev.dimload.ledger;

import dev.dimload.warehouse.Results;
import dev.dimload.warehouse.Session;
import dev.dimload.warehouse.Sql;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.commons.lang3.ArrayUtils;
import org.jspecify.annotations.Nullable;

/** Which member each surrogate key of a dimension went to, as far as the ledger can tell without the table. */
public record IssuedKeys(Session session, String feed) {
    private static final String LOST = "pg_temp.dimload_lost";

    /** The rows hold a key's parts, and then its surrogate key. */
    public void insertPlaceholders(List<@Nullable String[]> rows) {
        if (!rows.isEmpty()) {
            int parts = rows.get(0).length - 1;
            String sql =
                    "insert into dimload.placeholder select ?, c%d::bigint, array[%s] from %s on conflict (feed, id) do update set key = excluded.key"
                            .formatted(parts, Sql.numbered(parts, i -> "c" + i, ", "), Sql.unnest(parts + 1));
            session.update(
                    sql,
                    ArrayUtils.addFirst(
                            Sql.arrays(rows, IntStream.rangeClosed(0, parts)).toArray(), feed));
        }
    }

    /** Forgets the keys of placeholders that are gone, which may be erased values. */
    public void forgetPlaceholders(long[] ids) {
        session.update("delete from dimload.placeholder where feed = ? and id = any (?)", feed, ids);
        session.update("delete from dimload.inference where dimension = ? and id = any (?)", feed, ids);
    }

    void forgetAllPlaceholders() {
        session.update("delete from dimload.placeholder where feed = ?", feed);
        session.update("delete from dimload.inference where dimension = ?", feed);
    }

    /** After {@link #findLost}, where the key has other columns now, and so no member is the one that it was. */
    public void forgetMembers() {
        forgetAllPlaceholders();
        session.update("truncate " + LOST);
    }

    /** Those of these keys that dimload gave to placeholders. */
    public long[] placeholdersAmong(long[] ids) {
        String sql = "select id from dimload.placeholder where feed = ? and id = any (?)";
        return session.list(sql, row -> row.getLong(1), feed, ids).stream()
                .mapToLong(Long::longValue)
                .toArray();
    }

    /** After {@link #findLost}: the business keys of the placeholders that no load filled, among the keys that this query gives. */
    public Map<String, List<String>> placeholders(String ids) {
        return session.map(
                "select id, key from dimload.placeholder p where feed = ? and id in (" + ids
                        + ") and not exists (select 1 from " + LOST + " l where l.id = p.id)",
                row -> Results.texts(row, "key"),
                feed);
    }

    /**
     * Notes the keys that the loads in force gave out, but that the query {@code stored} does not give. Call it before
     * those loads are forgotten. Tells the highest such key, or 0.
     */
    public long findLost(String stored) {
        session.update("create temp table " + LOST + " (member bigint, id bigint) on commit drop");
        session.update("""
                insert into %s select distinct * from (
                  select member, (regexp_matches(entry, '%s', 'g'))[1]::bigint as id from dimload.journal
                  where load_id = any (array(select load_id from dimload.state where feed = ?))
                  union all
                  select member, first_id + n - 1 from dimload.created, unnest(members) with ordinality as u(member, n) where feed = ?) issued
                where not exists (select 1 from (%s) stored (id) where stored.id = issued.id)""".formatted(LOST, EntryWriter.ROW_ID, stored), feed, feed);
        session.update("create index on " + LOST + " (member)");
        session.update("analyze " + LOST);
        return session.number("select coalesce(max(id), 0) from " + LOST);
    }

    /** After {@link #findLost}: each of these members' lost keys, in the order in which they were given out. */
    public Map<String, List<Long>> lostOf(long[] members) {
        String sql = "select member, array_agg(id order by id) from " + LOST + " where member = any (?) group by 1";
        return session.map(sql, row -> List.of((Long[]) row.getArray(2).getArray()), members);
    }

    /** The highest key that undo took away, and that facts which the ledger keeps may still hold. */
    public long highestForwarded() {
        return session.number("select coalesce(max(gone), 0) from dimload.forwarding where dimension = ?", feed);
    }
}
