package dev.dimload.dimension.load;

import dev.dimload.history.Edit;
import dev.dimload.history.Outcome;
import dev.dimload.history.Plan;
import dev.dimload.history.Version;
import dev.dimload.history.VersionSelector;
import dev.dimload.load.BatchWrites.Statement;
import dev.dimload.load.Branch;
import dev.dimload.load.TableLoad;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What is to happen to one member.
 *
 * @param stored as many of its versions as were read
 * @param number what stands for the member in the plan's sightings
 * @param late whether the file has a late row for it, a correction, or several rows
 */
record MemberChange(MemberRows rows, List<Version> stored, Plan plan, long number, boolean late)
        implements TableLoad.Change {
    @Override
    public boolean needsWriting() {
        return !plan.remembered().isEmpty();
    }

    /** A branch has statements for some kinds of edit only, and a plan that needs another is a rewrite. */
    @Override
    public Branch branch() {
        if (plan.edits().isEmpty()) {
            return Branch.UNCHANGED;
        }
        Branch branch = late
                ? Branch.REWRITE
                : switch (outcome()) {
                    case NEW -> Branch.NEW;
                    case TYPE1 -> Branch.TYPE_1;
                    case TYPE2 -> Branch.TYPE_2;
                    case TYPE3 -> Branch.TYPE_3;
                    default -> Branch.REWRITE;
                };
        for (Edit edit : plan.edits()) {
            if (statement(branch, edit) == null) {
                return Branch.REWRITE;
            }
        }
        return branch;
    }

    /** The statement that makes this edit in this branch, or null if the branch has none for it. */
    static @Nullable Statement statement(Branch branch, Edit edit) {
        Edit.Operation operation = edit.operation();
        return switch (branch) {
            case NEW -> operation == Edit.Operation.INSERT ? Statement.INSERT_ROWS : null;
            case TYPE_1 -> operation == Edit.Operation.OVERWRITE ? Statement.OVERWRITE_VALUES : null;
            case TYPE_3 -> operation == Edit.Operation.OVERWRITE ? Statement.SHIFT_VALUES : null;
            case TYPE_2 ->
                switch (operation) {
                    case INSERT -> Statement.INSERT_ROWS;
                    case CLOSE -> Statement.CLOSE_VERSIONS;
                    case OVERWRITE -> Statement.OVERWRITE_VALUES;
                    case REWRITE -> null;
                };
            case REWRITE ->
                operation == Edit.Operation.INSERT
                        ? Statement.INSERT_ROWS
                        : edit.after().period().current()
                                ? Statement.REWRITE_CURRENT_VERSIONS
                                : Statement.REWRITE_PAST_VERSIONS;
            case UNCHANGED -> null;
        };
    }

    /** A member that is deleted on the day of its only version has an empty interval under date validity, and its facts stay on it. */
    boolean mayMoveFacts() {
        boolean deletion = !late && (outcome() == Outcome.DELETED || outcome() == Outcome.RETIRED);
        return !deletion || VersionSelector.candidates(stored).size() > 1;
    }

    private Outcome outcome() {
        return plan.verdicts().get(0).outcome();
    }
}
