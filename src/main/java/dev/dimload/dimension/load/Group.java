package dev.dimload.dimension.load;

import dev.dimload.load.Rejection;
import java.util.ArrayList;
import java.util.List;

/** The members of one chunk that take one branch. An empty group that is {@code last} flushes the branch's batch. */
public final class Group {
    private final Branch branch;
    private final List<Change> changes = new ArrayList<>();
    private final List<Rejection> leftOut = new ArrayList<>();
    private final long memoryPerMember;
    private final boolean last;

    Group(Branch branch, long memoryPerMember, boolean last) {
        this.branch = branch;
        this.memoryPerMember = memoryPerMember;
        this.last = last;
    }

    public Branch branch() {
        return branch;
    }

    List<Change> changes() {
        return changes;
    }

    List<Rejection> leftOut() {
        return leftOut;
    }

    long memoryPerMember() {
        return memoryPerMember;
    }

    boolean isLast() {
        return last;
    }
}
