package dev.dimload.dimension.load;

import dev.dimload.history.Verdict;

/** Where the route sends a member. One with several types of change takes the first that fits, and all apply there. */
public enum Branch {
    NEW,
    INFERRED,
    TYPE_1,
    TYPE_2,
    TYPE_3,
    FIXED,
    DELETED,
    /** Late rows, corrections, and several rows of one member. */
    LATE,
    UNCHANGED,
    REJECTED;

    static Branch of(Verdict verdict) {
        return switch (verdict.outcome()) {
            case NEW -> NEW;
            case INFERRED -> INFERRED;
            case TYPE1 -> TYPE_1;
            case TYPE2 -> TYPE_2;
            case TYPE3 -> TYPE_3;
            case DELETED, RETIRED -> DELETED;
            case UNCHANGED, FIXED -> verdict.fixed().isEmpty() ? UNCHANGED : FIXED;
            case REJECTED, DUPLICATE -> REJECTED;
        };
    }
}
