package dev.dimload.dimension.keys;

import static java.util.Objects.requireNonNull;

import dev.dimload.dimension.table.DimensionTable;
import dev.dimload.history.Values;
import dev.dimload.history.Version;
import dev.dimload.ledger.IssuedKeys;
import dev.dimload.ledger.Ledger;
import dev.dimload.warehouse.Results;
import dev.dimload.warehouse.Session;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Members that a change has left with no version to pick, but that facts still point at. They get a placeholder. */
final class OrphanedMembers {
    private final Session session;
    private final DimensionTable dimension;
    private final String moved;
    private final Placeholders placeholders;

    /** {@code moved} is the table of {@link Repointing}, which this keeps in step. */
    OrphanedMembers(Session session, DimensionTable dimension, String moved) {
        this.session = session;
        this.dimension = dimension;
        this.moved = moved;
        this.placeholders = new Placeholders(session, dimension, note -> {});
    }

    /** {@code needed} is a query for one row's surrogate key of each. Tells how many placeholders there now are for them. */
    long keep(String needed) {
        session.update(
                "create temp table dimload_needed on commit drop as select member, id, to_delete from %s where id in (%s)"
                        .formatted(moved, needed));
        return convertMarked() + addBesideEmpty();
    }

    /** A row that undo would remove becomes the placeholder, so that its facts need not move. */
    private long convertMarked() {
        String toDelete = "select id from pg_temp.dimload_needed where to_delete";
        if (!session.exists(toDelete)) {
            return 0;
        }
        int parts = dimension.key().size();
        String keys = dimension.sql("select {keyTexts}, {id} from {table} t where {id} in ({})", toDelete);
        new IssuedKeys(session, dimension.feed().name())
                .insertPlaceholders(session.list(keys, row -> Results.cells(row, parts + 1)));
        session.update("update %s set to_delete = false where id in (%s)".formatted(moved, toDelete));
        return session.update(
                dimension.sql("update {table} t set {} where {id} in ({})", placeholders.assignments(), toDelete));
    }

    /** An empty interval keeps its values, which undo will need. Where no placeholder can be added, the facts stay on it. */
    private long addBesideEmpty() {
        if (!dimension.system().canInfer()) {
            return 0;
        }
        int parts = dimension.key().size();
        String sql =
                "select {keyTexts}, n.member from pg_temp.dimload_needed n join {table} t on {id} = n.id where not n.to_delete";
        List<@Nullable String[]> members = session.list(dimension.sql(sql), row -> Results.cells(row, parts + 1));
        if (!members.isEmpty()) {
            List<Version> added = placeholders.infer(
                    members.stream().map(Values::new).toList(),
                    new Ledger(session).open(dimension.feed().name(), true));
            session.update(
                    "insert into " + moved
                            + " select member::bigint, id, '-infinity', false from unnest(?::text[], ?::bigint[]) as u(member, id)",
                    members.stream()
                            .map(member -> requireNonNull(member[parts]))
                            .toList(),
                    added.stream().mapToLong(Version::id).toArray());
        }
        return members.size();
    }
}
