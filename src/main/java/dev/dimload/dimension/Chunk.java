package dev.dimload.dimension;

import dev.dimload.load.Reading;
import dev.dimload.load.Rejection;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Some thousands of members, none of which is in another chunk of the load, and the rows that were left out. */
public final class Chunk {
    private final List<Incoming> members = new ArrayList<>();
    private final List<Incoming> repeated = new ArrayList<>();
    private final List<Rejection> leftOut = new ArrayList<>();
    private long memory;

    List<Incoming> members() {
        return members;
    }

    /** Rows of keys that come more than once, to be set aside until all of them are read. */
    List<Incoming> repeated() {
        return repeated;
    }

    List<Rejection> leftOut() {
        return leftOut;
    }

    void grow(long bytes) {
        memory += bytes;
    }

    long memoryPerMember() {
        return memory / Math.max(1, members.size() + repeated.size());
    }

    boolean isFull() {
        return members.size() + leftOut.size() >= Reading.CHUNK_ROWS || memory >= Reading.CHUNK_BYTES;
    }

    Optional<Chunk> unlessEmpty() {
        return members.isEmpty() && leftOut.isEmpty() ? Optional.empty() : Optional.of(this);
    }
}
