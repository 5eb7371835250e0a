package dev.dimload.load;

import dev.dimload.ledger.EffectiveTime;
import dev.dimload.ledger.FeedState;
import dev.dimload.ledger.Ledger;
import dev.dimload.ledger.Receipt;
import dev.dimload.source.Header.ExpectedHeader;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;

/**
 * What a dimension or a fact table does at each step of the route, for one pass over a file.
 *
 * @param <R> a typed row, or all the rows of one member
 * @param <M> what the lookup finds for it
 * @param <C> what is to be done about it
 */
public interface TableLoad<R, M, C extends TableLoad.Change> extends AutoCloseable {
    /** What is to be done about a row. */
    interface Change {
        Branch branch();

        /** False where neither the table nor the journal needs anything, so that the row is only counted. */
        boolean needsWriting();
    }

    /** A table that is locked for a load: where its feed stands, the headers that it reads, and how a pass begins. */
    record LockedTable(Optional<FeedState> state, List<ExpectedHeader> headers, Preparation preparation) {}

    /** Creates or extends the table. */
    interface Preparation {
        TableLoad<?, ?, ?> prepare(Start start, ChunkReader reader, RowTally tally, RepeatedKeys repeatedKeys);
    }

    /**
     * What is known of a load before its first row is read.
     *
     * @param state empty where the feed starts afresh
     * @param laterColumns in a replay, the columns that the feed got only after this load
     */
    record Start(
            Ledger.Ticket ticket,
            Receipt receipt,
            EffectiveTime effective,
            Optional<FeedState> state,
            boolean force,
            List<String> laterColumns) {
        public long id() {
            return ticket.id();
        }
    }

    Iterator<Chunk<R>> chunks();

    /** Finds a match for each row. It only reads. */
    List<M> lookUp(Chunk<R> chunk);

    /** Decides what becomes of each row. It neither reads nor writes. */
    List<C> classify(Chunk<R> chunk, List<M> matches);

    void count(C change);

    BatchWrites writes(Branch branch, List<C> changes);

    /** The checks that need the whole file. */
    void checkFile();

    /** For a file that was loaded before, and has now been written again: whether that undid what later files wrote. */
    boolean putsOldValuesBack();

    /** Once every batch is written: re-points facts, and enters where the feed now stands. */
    void finish();

    @Override
    default void close() {}
}
