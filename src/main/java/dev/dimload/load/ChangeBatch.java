package dev.dimload.load;

import java.util.ArrayList;
import java.util.List;

/** Changes that take one branch: those of one chunk, and then all that the branch's aggregator has gathered. */
public final class ChangeBatch {
    private final Branch branch;
    private final List<TableLoad.Change> changes = new ArrayList<>();
    private long bytes;

    ChangeBatch(Branch branch) {
        this.branch = branch;
    }

    public Branch branch() {
        return branch;
    }

    public void addAll(ChangeBatch more) {
        changes.addAll(more.changes);
        bytes += more.bytes;
    }

    public boolean isFull() {
        return changes.size() >= Chunk.MOST_ROWS / 2 || bytes >= Chunk.MOST_BYTES / 2;
    }

    void add(TableLoad.Change change, long size) {
        changes.add(change);
        bytes += size;
    }

    List<TableLoad.Change> changes() {
        return changes;
    }
}
