package dev.dimload.dimension.load;

import dev.dimload.load.ChunkReader;
import dev.dimload.load.Rejection;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Some thousands of members, none of which is in another chunk of the load, and the rows that were left out. */
public final class Chunk {
    private final List<MemberRows> members = new ArrayList<>();
    private final List<MemberRows> repeated = new ArrayList<>();
    private final List<Rejection> leftOut = new ArrayList<>();
    private long memory;

    List<MemberRows> members() {
        return members;
    }

    /** Rows of keys that come more than once, to be set aside until all of them are read. */
    List<MemberRows> repeated() {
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
        return members.size() + leftOut.size() >= ChunkReader.CHUNK_ROWS || memory >= ChunkReader.CHUNK_BYTES;
    }

    Optional<Chunk> unlessEmpty() {
        return members.isEmpty() && leftOut.isEmpty() ? Optional.empty() : Optional.of(this);
    }
}
