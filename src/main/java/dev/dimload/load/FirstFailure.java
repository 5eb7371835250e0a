package dev.dimload.load;

import static java.util.Objects.requireNonNull;

import dev.dimload.problem.Problem;
import dev.dimload.problem.Problems;
import dev.dimload.source.LazyIterator;
import java.util.Iterator;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * The first thing that went wrong in a load. Camel's aggregator only logs a failure and its splitter reads on after one,
 * so every failure is noted here, where it ends the load's iterators and is thrown again before the commit.
 */
public final class FirstFailure {
    private final AtomicReference<@Nullable Problem> first = new AtomicReference<>();
    private final BooleanSupplier stopping;

    FirstFailure(BooleanSupplier stopping) {
        this.stopping = stopping;
    }

    /** Runs a step unless the load has failed, and notes what it throws. */
    public void absorb(Runnable step) {
        try {
            rethrow();
            step.run();
        } catch (RuntimeException | Error failure) {
            note(failure);
        }
    }

    void rethrow() {
        if (hasHappened()) {
            throw requireNonNull(first.get());
        }
    }

    /** Gives the first failure, which this one is only if there was none before. A driver may call a stop any kind of error. */
    Problem note(Throwable failure) {
        if (first.get() == null) {
            first.compareAndSet(null, stopping.getAsBoolean() ? RunningLoads.stopped() : Problems.explain(failure));
        }
        return requireNonNull(first.get());
    }

    <T> Iterator<T> endingEarly(Iterator<T> elements) {
        return LazyIterator.of(() -> {
            try {
                return !hasHappened() && elements.hasNext() ? Optional.of(elements.next()) : Optional.empty();
            } catch (RuntimeException | Error failure) {
                throw note(failure);
            }
        });
    }

    private boolean hasHappened() {
        if (stopping.getAsBoolean()) {
            note(RunningLoads.stopped());
        }
        return first.get() != null;
    }
}
