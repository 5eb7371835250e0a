package dev.dimload.dimension.load;

import dev.dimload.dimension.table.DimensionTable;
import dev.dimload.dimension.table.VersionStore;
import dev.dimload.history.Values;
import dev.dimload.history.Version;
import dev.dimload.source.LazyIterator;
import dev.dimload.warehouse.Results;
import dev.dimload.warehouse.SecondConnection;
import dev.dimload.warehouse.Session;
import dev.dimload.warehouse.Table;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Supplier;

/**
 * Reads all of a dimension's members, a batch at a time.
 *
 * @param isAsCommitted whether the transaction has yet to change the table, so that another connection sees the same
 */
public record MemberBatches(Session session, DimensionTable dimension, boolean isAsCommitted) {
    /** Fewer than a chunk, since each comes with all its versions and its whole journal. */
    public static final int MEMBERS_A_BATCH = 2500;

    public void forEach(BiConsumer<List<Values>, List<List<Version>>> work) {
        forEach(dimension.sql("select distinct on ({key}) {keyTexts} from {table} t where {isMember}"), work);
    }

    /** Gives the work each batch's keys, and the rows of each. It may change the rows of those members, but of no others. */
    public void forEach(String keysQuery, BiConsumer<List<Values>, List<List<Version>>> work) {
        VersionStore store = new VersionStore(session, dimension, note -> {});
        Iterator<List<Values>> batches = LazyIterator.batches(
                session.cursor(
                        keysQuery, row -> Results.values(row, dimension.key().size())),
                MEMBERS_A_BATCH);
        openSecond()
                .ifPresentOrElse(
                        second -> readAhead(second, store, batches, work),
                        () -> batches.forEachRemaining(keys -> work.accept(keys, store.of(keys))));
    }

    /** A table of the user's may have triggers, by which the work on one member changes another. */
    private Optional<SecondConnection> openSecond() {
        Table table = dimension.table();
        return isAsCommitted && table.owned() && !table.mayDropWrites() && table.estimatedRows() > MEMBERS_A_BATCH
                ? SecondConnection.open(session, table)
                : Optional.empty();
    }

    private static void readAhead(
            SecondConnection second,
            VersionStore store,
            Iterator<List<Values>> batches,
            BiConsumer<List<Values>, List<List<Version>>> work) {
        try (second) {
            Runnable previous = () -> {};
            while (batches.hasNext()) {
                List<Values> keys = batches.next();
                Supplier<List<List<Version>>> rows =
                        second.read(other -> store.on(other).of(keys));
                previous.run();
                previous = () -> work.accept(keys, rows.get());
            }
            previous.run();
        }
    }
}
