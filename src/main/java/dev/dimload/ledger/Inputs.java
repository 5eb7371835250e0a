package dev.dimload.ledger;

import dev.dimload.feed.RowFeed;
import dev.dimload.feed.RulesDigest;
import dev.dimload.warehouse.Results;
import dev.dimload.warehouse.Session;
import java.sql.Array;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** {@code dimload.input}: how each load's file is known again, and what has been pruned of it. */
public record Inputs(Session session) {
    private static final String LITERAL_OR_COMMENT = "['$]|\\m\\d|--|/\\*";
    /**
     * A load that can be done again.
     *
     * @param forced true also where that is not known, since the file did load
     * @param hashes of the forms that its file has had since it was received
     * @param rules the {@link RulesDigest} under which it was last loaded or replayed, where that is known
     * @param rejected the rows that were rejected then; null for a load of an earlier release
     * @param transformed what its transform made then, if it had one and that is known
     */
    public record Input(
            LoadRecord load,
            boolean forced,
            List<String> hashes,
            boolean filePruned,
            boolean undoPruned,
            @Nullable Long rules,
            @Nullable RejectedKeys rejected,
            @Nullable TransformDigest transformed) {
        /** False where that is not known. */
        public boolean hadOtherRulesThan(RowFeed feed) {
            return rules != null && rules != RulesDigest.of(feed);
        }

        public boolean mayHaveHadOtherRulesThan(RowFeed feed) {
            return rules == null || hadOtherRulesThan(feed);
        }

        public boolean hasContent(String hash, @Nullable String unpackedHash) {
            Receipt receipt = load.receipt();
            return hashes.contains(hash)
                    || hash.equals(receipt.hash())
                    || receipt.contentHash().equals(Objects.requireNonNullElse(unpackedHash, hash));
        }
    }

    /** For a load, and again for each replay of it, which writes its undo records anew. */
    public void save(
            long load, RowFeed feed, boolean forced, RejectedKeys rejected, @Nullable TransformDigest transformed) {
        session.update("""
                insert into dimload.input (load_id, forced, rules, rejected) values (?, ?, ?, ?)
                on conflict (load_id) do update
                set (forced, rules, rejected, undo_pruned, source_rules, transform, result_columns, result_digest)
                  = (excluded.forced, excluded.rules, excluded.rejected, false, null, null, null, null)""", load, forced, RulesDigest.of(feed), rejected.stored());
        if (transformed != null) {
            session.update(
                    "update dimload.input set (source_rules, transform, result_columns, result_digest) = (?, ?, ?, ?) where load_id = ?",
                    transformed.sourceRules(),
                    transformed.keptSql(),
                    transformed.columns(),
                    transformed.rows(),
                    load);
            if (transformed.readOtherTables()
                    && session.exists("select 1 from dimload.erasure where feed = ?", feed.name())) {
                withholdTransforms("load_id = ?", load);
            }
        }
    }

    /** For a feed with an erasure, since a transform's literals and comments may spell out a person's values. */
    public void withholdTransforms(String feed) {
        withholdTransforms("load_id in (select id from dimload.load where feed = ?)", feed);
    }

    private void withholdTransforms(String condition, Object parameter) {
        session.update(
                "update dimload.input set transform = '' where transform ~ ? and " + condition,
                LITERAL_OR_COMMENT,
                parameter);
    }

    public void replaceResultDigest(long load, long digest) {
        session.update("update dimload.input set result_digest = ? where load_id = ?", digest, load);
    }

    public void addHash(long load, String hash) {
        session.update("""
                insert into dimload.input as i (load_id, hashes) values (?, array[?])
                on conflict (load_id) do update set hashes = i.hashes || excluded.hashes""", load, hash);
    }

    public Input of(LoadRecord load) {
        Session.RowReader<Input> read = row -> {
            boolean forced = !Boolean.FALSE.equals(row.getObject("forced"));
            Array rejected = row.getArray("rejected");
            return new Input(
                    load,
                    forced,
                    Results.texts(row, "hashes"),
                    row.getBoolean("file_pruned"),
                    row.getBoolean("undo_pruned"),
                    row.getObject("rules", Long.class),
                    rejected == null ? null : RejectedKeys.of((Long[]) rejected.getArray()),
                    row.getObject("result_digest") == null ? null : transformDigest(row));
        };
        return session.first("select * from dimload.input where load_id = ?", read, load.id())
                .orElse(new Input(load, true, List.of(), false, false, null, null, null));
    }

    private static TransformDigest transformDigest(ResultSet row) throws SQLException {
        return new TransformDigest(
                row.getLong("source_rules"),
                row.getString("transform"),
                Results.texts(row, "result_columns"),
                row.getLong("result_digest"));
    }

    public Input of(long load) {
        return of(new Ledger(session).find(load).orElseThrow());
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
