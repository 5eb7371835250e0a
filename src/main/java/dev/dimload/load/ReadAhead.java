package dev.dimload.load;

import dev.dimload.problem.Outage;
import dev.dimload.problem.Problems;
import java.util.Iterator;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** Runs an iterator on a thread of its own, a bounded amount of memory ahead of its reader. */
final class ReadAhead<T> implements AutoCloseable {

    private record Item<T>(
            Optional<T> element, int bytes, @Nullable Throwable failure) {}

    private final BlockingQueue<Item<T>> queue = new LinkedBlockingQueue<>();
    private final int budget;
    private final Semaphore room;
    private final Thread thread;

    private ReadAhead(String name, Iterator<T> source, ToLongFunction<T> bytes, long budget) {
        this.budget = (int) Math.min(budget, Runtime.getRuntime().maxMemory() / 24);
        this.room = new Semaphore(this.budget);
        thread = new Thread(() -> fill(source, bytes), name);
        thread.setDaemon(true);
    }

    static <T> ReadAhead<T> start(String name, Iterator<T> source, ToLongFunction<T> bytes, long budget) {
        ReadAhead<T> ahead = new ReadAhead<>(name, source, bytes, budget);
        ahead.thread.start();
        return ahead;
    }

    /** Throws what the source threw, in its turn. */
    Optional<T> next() {
        try {
            Item<T> item = queue.take();
            room.release(item.bytes());
            if (item.failure() != null) {
                throw Problems.explain(item.failure());
            }
            return item.element();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new Outage("dimload is stopping", e);
        }
    }

    @Override
    public void close() {
        thread.interrupt();
        queue.clear();
    }

    private void fill(Iterator<T> source, ToLongFunction<T> bytes) {
        try {
            while (source.hasNext()) {
                T element = source.next();
                int size = (int) Math.min(bytes.applyAsLong(element), budget);
                room.acquire(size);
                queue.add(new Item<>(Optional.of(element), size, null));
            }
            queue.add(new Item<>(Optional.empty(), 0, null));
        } catch (InterruptedException | RuntimeException | Error failure) {
            queue.add(new Item<>(Optional.empty(), 0, failure));
        }
    }
}
