package dev.dimload.ledger;

import dev.dimload.warehouse.Session;
import java.util.Set;

/** {@code dimload.inference}: the placeholders of a dimension that a feed's rows took while it inferred members. */
public record Inferences(Session session, String dimension, String feed) {
    public void insert(long[] ids) {
        session.update(
                "insert into dimload.inference select ?, ?, unnest(?::bigint[]) on conflict do nothing",
                dimension,
                feed,
                ids);
    }

    public Set<Long> among(long[] ids) {
        String sql = "select id from dimload.inference where dimension = ? and feed = ? and id = any (?)";
        return Set.copyOf(session.list(sql, row -> row.getLong(1), dimension, feed, ids));
    }
}
