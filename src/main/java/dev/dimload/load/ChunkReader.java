package dev.dimload.load;

import dev.dimload.source.Rows;
import dev.dimload.source.SourceRow;
import dev.dimload.warehouse.LazyIterator;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One pass over a source, in chunks. A large one is split into cells, typed and loaded on three threads at once. */
public final class ChunkReader implements AutoCloseable {
    public static final int CHUNK_ROWS = 10_000;
    public static final long CHUNK_BYTES = 8 << 20;
    /** More would let parsing go on for longer while the database works, but costs more in garbage collection. */
    private static final long TYPED_AHEAD_BYTES = 32 << 20;

    private static final long THREADS_FROM_BYTES = 256 << 10;
    private static final int BYTES_A_CELL = 48;

    private final Load load;
    private final Rows rows;
    private final List<ReadAhead<?>> threads = new ArrayList<>();
    private volatile boolean closed;
    private long rowsTaken;
    private long bytesTaken;

    private record Chunk<T>(T content, int rows, long memory, long bytesRead) {}

    ChunkReader(Load load, Rows rows) {
        this.load = load;
        this.rows = rows;
    }

    /** Roughly what these cells take in memory. */
    public static long memoryOf(@Nullable String[] cells) {
        long bytes = 0;
        for (String cell : cells) {
            bytes += BYTES_A_CELL + (cell == null ? 0 : cell.length());
        }
        return bytes;
    }

    /** {@code parse} may run on another thread, so it must leave the load and its session alone. */
    public <T> Iterator<T> chunks(Function<List<SourceRow>, T> parse) {
        Supplier<Optional<Chunk<List<SourceRow>>>> cells = ahead("read", CHUNK_BYTES, this::nextCells);
        Supplier<Optional<Chunk<T>>> typed = ahead(
                "parse",
                TYPED_AHEAD_BYTES,
                () -> cells.get()
                        .map(chunk -> new Chunk<>(
                                parse.apply(chunk.content()), chunk.rows(), chunk.memory(), chunk.bytesRead())));
        return load.whileRunning(new LazyIterator<>(() -> typed.get().map(this::take)));
    }

    /** How many rows the whole source probably has. */
    public long expectedRows() {
        long size = load.receipt().size();
        return bytesTaken > 0 && size > bytesTaken ? (long) ((double) rowsTaken * size / bytesTaken) : rowsTaken;
    }

    Rows rows() {
        return rows;
    }

    long rowsTaken() {
        return rowsTaken;
    }

    String place(long line) {
        return rows.place(line);
    }

    @Override
    public void close() {
        if (!closed) {
            closed = true;
            threads.forEach(ReadAhead::close);
            rows.close();
        }
    }

    private <T> T take(Chunk<T> chunk) {
        rowsTaken += chunk.rows();
        bytesTaken = chunk.bytesRead();
        load.tally().read(chunk.rows());
        load.progress(bytesTaken);
        return chunk.content();
    }

    private <T> Supplier<Optional<Chunk<T>>> ahead(String stage, long budget, Supplier<Optional<Chunk<T>>> source) {
        boolean small = load.delivery().file() != null && load.receipt().size() < THREADS_FROM_BYTES;
        if (small || rows.sharesConnection()) {
            return source;
        }
        ReadAhead<Chunk<T>> thread =
                new ReadAhead<>(stage + " " + load.feed().name(), new LazyIterator<>(source), Chunk::memory, budget);
        threads.add(thread);
        return thread::next;
    }

    private Optional<Chunk<List<SourceRow>>> nextCells() {
        List<SourceRow> chunk = new ArrayList<>();
        long memory = 0;
        while (chunk.size() < CHUNK_ROWS && memory < CHUNK_BYTES && !closed && rows.hasNext()) {
            SourceRow row = rows.next();
            memory += memoryOf(row.cells());
            chunk.add(row);
        }
        return chunk.isEmpty()
                ? Optional.empty()
                : Optional.of(new Chunk<>(chunk, chunk.size(), memory, rows.bytesRead()));
    }
}
