package dev.dimload.ledger;

import dev.dimload.warehouse.Results;
import dev.dimload.warehouse.Session;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** {@code dimload.input}: how each load's file is known again, and what has been pruned of it. */
public record Inputs(Session session) {
    /**
     * A load that can be done again.
     *
     * @param forced true also where that is not known, since the file did load
     * @param hashes of the forms that its file has had since it was received
     */
    public record Input(LoadRecord load, boolean forced, List<String> hashes, boolean filePruned, boolean undoPruned) {
        public boolean hasContent(String hash, @Nullable String unpackedHash) {
            Receipt receipt = load.receipt();
            return hashes.contains(hash)
                    || hash.equals(receipt.hash())
                    || receipt.contentHash().equals(Objects.requireNonNullElse(unpackedHash, hash));
        }
    }

    public void insert(long load, boolean forced) {
        session.update("insert into dimload.input (load_id, forced) values (?, ?)", load, forced);
    }

    /** A replay has written the load's undo records anew. If it took force to go through, it always will. */
    public void markReloaded(long load, boolean tookForce) {
        session.update(
                "update dimload.input set undo_pruned = false, forced = forced or ? where load_id = ? and (undo_pruned or ?)",
                tookForce,
                load,
                tookForce);
    }

    public void addHash(long load, String hash) {
        session.update("""
                insert into dimload.input as i (load_id, hashes) values (?, array[?])
                on conflict (load_id) do update set hashes = i.hashes || excluded.hashes""", load, hash);
    }

    public Input of(LoadRecord load) {
        Session.RowReader<Input> read = row -> {
            boolean forced = !Boolean.FALSE.equals(row.getObject("forced"));
            return new Input(
                    load,
                    forced,
                    Results.texts(row, "hashes"),
                    row.getBoolean("file_pruned"),
                    row.getBoolean("undo_pruned"));
        };
        return session.first("select * from dimload.input where load_id = ?", read, load.id())
                .orElse(new Input(load, true, List.of(), false, false));
    }

    /** What {@code keep} gives up. */
    public enum Kept {
        FILE("file_pruned"),
        UNDO("undo_pruned");

        private final String column;

        Kept(String column) {
            this.column = column;
        }
    }

    /** The feed's loads that began at least this long ago and still have it, oldest first. */
    public List<LoadRecord> due(String feed, Kept kept, Duration age) {
        String condition =
                "feed = ? and started_at <= clock_timestamp() - ?::interval and not exists (select 1 from dimload.input where load_id = id and %s) order by id";
        return new Ledger(session).where(condition.formatted(kept.column), feed, age.toString());
    }

    public void markPruned(List<LoadRecord> loads, Kept kept) {
        String sql =
                "insert into dimload.input (load_id, %1$s) select unnest(?::bigint[]), true on conflict (load_id) do update set %1$s = true";
        session.update(
                sql.formatted(kept.column),
                loads.stream().mapToLong(LoadRecord::id).toArray());
    }
}
