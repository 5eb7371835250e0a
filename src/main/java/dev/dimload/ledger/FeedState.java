package dev.dimload.ledger;

import dev.dimload.problem.WrongSetup;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Where a feed stands after a load. Each load in force has one, so taking the latest away puts back the one before.
 *
 * @param epoch the first load under today's rules of history; what is older is sealed
 * @param horizon the latest time at which anything was observed; a row after it is in order
 * @param since the latest time that a row carried
 * @param lastSnapshot the time of the latest snapshot
 * @param hasRows whether the table had rows, so that finding none means it was emptied by hand
 */
public record FeedState(
        long load,
        String table,
        Shape shape,
        long epoch,
        @Nullable Instant horizon,
        @Nullable Instant since,
        @Nullable Instant lastSnapshot,
        boolean hasRows) {

    /**
     * The feed as a load saw it.
     *
     * @param columns the names of the slots, by which the journal is read under a later feed file
     * @param rules how each column kept history, as {@code name=rule}
     * @param absent the optional columns that the file lacked
     * @param fills the newly added columns that this load was the first to carry
     * @param pending the newly added columns that no load has carried yet
     */
    public record Shape(
            List<String> key,
            List<String> columns,
            List<String> rules,
            List<String> absent,
            List<String> fills,
            List<String> pending) {}

    public boolean hasKey(List<String> key) {
        return key.size() == shape.key().size()
                && key.stream().allMatch(part -> shape.key().stream().anyMatch(part::equalsIgnoreCase));
    }

    public void checkKey(String feed, List<String> key) {
        if (!hasKey(key)) {
            throw new WrongSetup(
                    "%s.yaml: key is %s, but %s was loaded by the key %s; put that back, or load a new table"
                            .formatted(feed, key, table, shape.key()));
        }
    }

    public static @Nullable Instant later(@Nullable Instant one, @Nullable Instant other) {
        return one == null || (other != null && other.isAfter(one)) ? other : one;
    }
}
