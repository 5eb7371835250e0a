package dev.dimload.source;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** An iterator over a source that is asked for one element at a time, until it has none. */
public abstract class LazyIterator<T> implements Iterator<T> {
    private @Nullable T next;
    private boolean ended;

    /** The next element, or null at the end. It is not called again after that. */
    protected abstract @Nullable T readNext();

    public static <T> Iterator<T> of(Supplier<Optional<T>> source) {
        return new LazyIterator<>() {
            @Override
            protected @Nullable T readNext() {
                return source.get().orElse(null);
            }
        };
    }

    public static <T, R> Iterator<R> mapping(Iterator<T> source, Function<T, R> map) {
        return LazyIterator.of(() -> source.hasNext() ? Optional.of(map.apply(source.next())) : Optional.empty());
    }

    /** Lists of up to {@code size} elements. */
    public static <T> Iterator<List<T>> batches(Iterator<T> source, int size) {
        return of(() -> {
            List<T> batch = new ArrayList<>();
            while (batch.size() < size && source.hasNext()) {
                batch.add(source.next());
            }
            return batch.isEmpty() ? Optional.empty() : Optional.of(batch);
        });
    }

    /** The elements of one iterator, and then those of another, which is made only when the first has ended. */
    public static <T> Iterator<T> chain(Iterator<T> first, Supplier<Iterator<T>> second) {
        List<Iterator<T>> begun = new ArrayList<>(List.of(first));
        return LazyIterator.of(() -> {
            if (begun.size() == 1 && !first.hasNext()) {
                begun.add(second.get());
            }
            Iterator<T> current = begun.get(begun.size() - 1);
            return current.hasNext() ? Optional.of(current.next()) : Optional.empty();
        });
    }

    @Override
    public boolean hasNext() {
        if (next == null && !ended) {
            next = readNext();
            ended = next == null;
        }
        return !ended;
    }

    @Override
    public T next() {
        if (!hasNext()) {
            throw new NoSuchElementException();
        }
        T element = requireNonNull(next);
        next = null;
        return element;
    }
}
