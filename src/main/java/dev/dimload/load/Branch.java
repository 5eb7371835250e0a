package dev.dimload.load;

import java.util.Locale;

/** Where the route sends a change. A row with several kinds of change takes one branch, and gets them all there. */
public enum Branch {
    /** A new member, or a new fact. */
    NEW,
    /** Values that are overwritten, in a dimension or in a fact. */
    TYPE_1,
    /** A new version, with whatever else the row overwrites. */
    TYPE_2,
    /** A value that moves to its {@code previous} column, with whatever else the row overwrites. */
    TYPE_3,
    /** Late rows, corrections, deletions and placeholders that are filled in. */
    REWRITE,
    /** Rows that leave the table as it is, but that a late file must know of. */
    UNCHANGED;

    public String label() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
