package dev.dimload.warehouse;

import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import org.jspecify.annotations.Nullable;

/**
 * Runs a session's work in order on a thread of its own, so that the server is busy while Java prepares the next. Any
 * other use of the session waits for it, so the server sees the same statements in the same order as without it.
 */
final class WriteBehind implements AutoCloseable {
    /** Several branches tend to fill their batches at the same time. */
    private static final int MOST_OPEN = 4;

    private final Semaphore room = new Semaphore(MOST_OPEN);
    private @Nullable ExecutorService executor;
    private volatile @Nullable Thread thread;

    /** The work must deal with its own failures. */
    void submit(Runnable work) {
        if (executor == null) {
            executor = Executors.newSingleThreadExecutor(this::newThread);
        }
        room.acquireUninterruptibly();
        executor.execute(() -> {
            try {
                work.run();
            } finally {
                room.release();
            }
        });
    }

    void await() {
        if (thread != null && !Thread.currentThread().equals(thread)) {
            room.acquireUninterruptibly(MOST_OPEN);
            room.release(MOST_OPEN);
        }
    }

    @Override
    public void close() {
        await();
        if (executor != null) {
            executor.shutdown();
        }
    }

    private Thread newThread(Runnable worker) {
        Thread made = new Thread(worker, "write");
        made.setDaemon(true);
        thread = made;
        return made;
    }
}
