package dev.dimload.fact;

import dev.dimload.load.Rejection;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Some thousands of rows: the facts that are still in, and the rows that have been left out. */
public final class FactChunk {
    private final List<Fact> facts = new ArrayList<>();
    private final List<Rejection> leftOut = new ArrayList<>();

    List<Fact> facts() {
        return facts;
    }

    List<Rejection> leftOut() {
        return leftOut;
    }

    /** Leaves out each fact for which there is a reason. */
    void sift(Function<Fact, @Nullable Rejection> reason) {
        facts.removeIf(fact -> {
            Rejection rejection = reason.apply(fact);
            return rejection != null && leftOut.add(rejection);
        });
    }
}
