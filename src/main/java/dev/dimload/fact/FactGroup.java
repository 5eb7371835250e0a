package dev.dimload.fact;

import dev.dimload.load.Rejection;
import dev.dimload.warehouse.TableWriter;
import java.util.Arrays;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** The rows of one chunk that take one branch. An empty group that is {@code last} flushes the branch's batch. */
public final class FactGroup {
    private final Branch branch;
    private final FactChunk rows = new FactChunk();
    private final boolean last;

    /** Where the route sends a fact. */
    public enum Branch {
        NEW,
        UPDATED,
        UNCHANGED,
        REJECTED
    }

    FactGroup(Branch branch, boolean last) {
        this.branch = branch;
        this.last = last;
    }

    /** Sorts a chunk that has been looked up by branch. */
    public static List<FactGroup> of(FactChunk chunk) {
        Map<Branch, FactGroup> groups = new EnumMap<>(Branch.class);
        Function<Branch, FactGroup> create = branch -> new FactGroup(branch, false);
        for (Fact fact : chunk.facts()) {
            TableWriter.Update update = fact.update();
            Branch branch = update == null
                    ? Branch.NEW
                    : Arrays.equals(update.before(), update.after()) ? Branch.UNCHANGED : Branch.UPDATED;
            groups.computeIfAbsent(branch, create).rows.facts().add(fact);
        }
        chunk.leftOut().stream()
                .sorted(Comparator.comparingLong(Rejection::line))
                .forEach(row -> groups.computeIfAbsent(Branch.REJECTED, create)
                        .rows
                        .leftOut()
                        .add(row));
        return List.copyOf(groups.values());
    }

    public Branch branch() {
        return branch;
    }

    FactChunk rows() {
        return rows;
    }

    boolean isLast() {
        return last;
    }
}
