package dev.dimload.dimension.table;

import static java.util.Objects.requireNonNull;

import dev.dimload.problem.WrongSetup;
import dev.dimload.warehouse.Session;
import dev.dimload.warehouse.Table;
import dev.dimload.warehouse.TableColumn;
import java.util.function.Consumer;
import java.util.stream.LongStream;
import org.apache.commons.lang3.ArrayUtils;
import org.jspecify.annotations.Nullable;

/** Draws surrogate keys ahead of the insert, so that COPY can write them and the journal can name them. */
final class SurrogateKeyAllocator {
    private static final int AHEAD_FROM_KEYS = 5000;
    private static final int AHEAD_FACTOR = 16;
    private static final int MOST_AHEAD = 500_000;

    private final Session session;
    private final Table table;
    private final TableColumn column;
    private final Consumer<String> notes;
    private @Nullable Long highest;
    private long floor;
    private long given;
    private long spare;

    SurrogateKeyAllocator(Session session, Table table, TableColumn column, Consumer<String> notes) {
        this.session = session;
        this.table = table;
        this.column = column;
        this.notes = notes;
    }

    /** From now on, and for later loads too, gives only keys above this one. */
    void skipPast(long key) {
        floor = key;
        highest = null;
        draw(1);
    }

    /**
     * For batch after batch. It takes ever more from the sequence of dimload's own table, so that few batches must wait
     * for the server. {@link #returnSpare} must follow.
     */
    long[] drawAhead(int count) {
        if (!table.owned() || column.sequence() == null || count == 0) {
            return draw(count);
        }
        long[] kept = spare(Math.min(spare, count));
        given += count;
        if (kept.length == count) {
            return kept;
        }
        int wanted = count - kept.length;
        long ahead = given < AHEAD_FROM_KEYS ? 0 : Math.min(given * AHEAD_FACTOR, MOST_AHEAD);
        spare = draw((int) (wanted + ahead)).length;
        return ArrayUtils.addAll(kept, spare(wanted));
    }

    /** Leaves no gap in the keys, unless another program has drawn one since. */
    void returnSpare() {
        if (spare > 0) {
            long last = requireNonNull(highest);
            session.update(
                    "select setval(?::regclass, ?) from " + column.sequence() + " where last_value = ?",
                    column.sequence(),
                    last - spare,
                    last);
            spare = 0;
        }
    }

    long[] draw(int count) {
        if (count == 0) {
            return new long[0];
        }
        boolean first = highest == null;
        long stored = highest != null
                ? highest
                : session.number("select greatest(max(%s), %d) from %s".formatted(column.sql(), floor, table.sql()));
        long[] keys = fromGenerator(count, stored);
        if (first && keys[0] <= stored && column.sequence() != null) {
            if (!session.exists("select where has_sequence_privilege(?, 'update')", column.sequence())) {
                throw new WrongSetup("the database role lacks a grant: the sequence " + column.sequence()
                        + " lags behind its table, and moving it on needs: grant update on sequence "
                        + column.sequence()
                        + " to "
                        + session.text("select quote_ident(current_user)").orElseThrow());
            }
            session.update("select setval(?::regclass, ?)", column.sequence(), stored);
            notes.accept(
                    "the sequence " + column.sequence() + " lagged behind the table, and was moved on to " + stored);
            keys = fromGenerator(count, stored);
        }
        highest = keys[count - 1];
        return keys;
    }

    /** The spare keys are the last ones that were drawn. */
    private long[] spare(long count) {
        long first = (highest == null ? 0 : highest) - spare + 1;
        spare -= count;
        return LongStream.range(first, first + count).toArray();
    }

    private long[] fromGenerator(int count, long stored) {
        String generator = column.generator();
        if (generator == null || !generator.contains("(")) {
            return LongStream.rangeClosed(stored + 1, stored + count).toArray();
        }
        if (table.owned() && column.sequence() != null) {
            String sql = "select setval(?::regclass, nextval(?::regclass) + ?)";
            long last = session.number(sql, column.sequence(), column.sequence(), count - 1);
            return LongStream.rangeClosed(last - count + 1, last).toArray();
        }
        String sql = "select array(select (" + generator + ")::bigint from generate_series(1, ?))";
        return session.one(
                sql, row -> ArrayUtils.toPrimitive((Long[]) row.getArray(1).getArray()), count);
    }
}
