package dev.dimload.ledger;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import dev.dimload.warehouse.Results;
import dev.dimload.warehouse.Session;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiPredicate;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** {@code dimload.erasure}, and the sentences and samples of the ledger that may quote an erased value. */
public record Erasures(Session session, String feed) {
    /**
     * One member's erasure.
     *
     * @param key by the name of its column
     * @param columns empty for all but the key
     * @param starts when versions began that differed only in those columns
     * @param liftedAfter the last load before it was lifted; null while it is in force
     */
    public record Erasure(
            Map<String, String> key,
            List<String> columns,
            Set<Instant> starts,
            @Nullable Long liftedAfter) {
        public List<String> keyParts() {
            return List.copyOf(key.values());
        }

        /** Its key's parts in the order of these columns. Nothing if it was made by others. */
        public Optional<List<String>> keyIn(List<String> names) {
            Map<String, String> parts = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
            parts.putAll(key);
            return names.size() == key.size() && names.stream().allMatch(parts::containsKey)
                    ? Optional.of(names.stream().map(parts::get).toList())
                    : Optional.empty();
        }

        public boolean isLifted() {
            return liftedAfter != null;
        }

        /** A lifted one still holds for the earlier loads, when they are replayed. Load 0 is one that is yet to come. */
        public boolean holdsFor(long load) {
            return liftedAfter == null || (load > 0 && load <= liftedAfter);
        }
    }

    /** The lifted ones too, since their versions stay apart. */
    public List<Erasure> all() {
        return session.list("select * from dimload.erasure where feed = ?", Erasures::read, feed);
    }

    /** In place of any other with that key that is in force. */
    public void insert(Erasure erasure) {
        long[] starts = erasure.starts().stream().mapToLong(Micros::of).toArray();
        session.update("""
                insert into dimload.erasure values (?, ?, ?, ?, ?) on conflict (feed, key) where lifted_after is null
                do update set (columns, starts) = (excluded.columns, excluded.starts)""", feed, erasure.key().keySet(), erasure.key().values(), erasure.columns(), starts);
    }

    public void lift(Erasure erasure) {
        session.update("""
                update dimload.erasure set lifted_after = (select coalesce(max(id), 0) from dimload.load)
                where feed = ? and key = ?::text[] and lifted_after is null""", feed, erasure.key().values());
    }

    /** Blanks the sampled changes that {@code erased} picks by their key and column, from this load on. */
    public void scrubSamples(long firstLoad, BiPredicate<String, String> erased) {
        String sql = """
                select load_id, position, key, column_name from dimload.sample join dimload.load on id = load_id
                where feed = ? and id >= ? and column_name is not null""";
        List<@Nullable String[]> samples = new ArrayList<>();
        session.cursor(sql, row -> Results.cells(row, 4), feed, firstLoad).forEachRemaining(sample -> {
            if (erased.test(requireNonNull(sample[2]), requireNonNull(sample[3]))) {
                samples.add(sample);
            }
        });
        session.updateFrom(
                "update dimload.sample set before = null, after = null from %s where (load_id, position) = (c0::bigint, c1::int)",
                samples);
    }

    /** Rewrites the errors and the notes, from this load on. */
    public void scrubSentences(long firstLoad, UnaryOperator<LoadRecord> scrub) {
        for (LoadRecord load : new Ledger(session)
                .where("feed = ? and id >= ? and (error is not null or notes <> '{}')", feed, firstLoad)) {
            LoadRecord scrubbed = scrub.apply(load);
            if (!scrubbed.equals(load)) {
                session.update(
                        "update dimload.load set error = ?, notes = ? where id = ?",
                        scrubbed.error(),
                        scrubbed.notes(),
                        load.id());
            }
        }
    }

    private static Erasure read(ResultSet row) throws SQLException {
        Map<String, String> key = new LinkedHashMap<>();
        Iterator<String> parts = Results.texts(row, "key").iterator();
        Results.texts(row, "key_columns").forEach(column -> key.put(column, parts.next()));
        Set<Instant> starts = Arrays.stream((Long[]) row.getArray("starts").getArray())
                .map(Micros::instant)
                .collect(toSet());
        return new Erasure(key, Results.texts(row, "columns"), starts, row.getObject("lifted_after", Long.class));
    }
}
