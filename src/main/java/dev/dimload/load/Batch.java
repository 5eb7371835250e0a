package dev.dimload.load;

import java.util.ArrayList;
import java.util.List;

/** What one branch has gathered for its next statements. */
public final class Batch<T> {
    private List<T> items = new ArrayList<>();
    private long memory;

    public void add(T item, long bytes) {
        items.add(item);
        memory += bytes;
    }

    /** Everything gathered, if the batch is full or the load is at its end; else nothing yet. */
    public List<T> release(boolean last) {
        if (!last && items.size() < ChunkReader.CHUNK_ROWS / 2 && memory < ChunkReader.CHUNK_BYTES / 2) {
            return List.of();
        }
        List<T> released = items;
        items = new ArrayList<>();
        memory = 0;
        return released;
    }
}
