package dev.dimload.action.erase;

import dev.dimload.source.SourceFile;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * What an erasure must do about one file.
 *
 * @param shape null for a file that is empty or cannot be read
 * @param transformed a digest of what a transform makes of it, less the erased values
 * @param obstacle why values may remain in it
 */
record InputScan(
        SourceFile source,
        CellEdits edits,
        boolean hasMember,
        @Nullable Shape shape,
        long transformed,
        @Nullable String obstacle) {

    /** What scrubbing must not change. {@code stayingValues} counts those of the erased members that are not erased. */
    record Shape(long rows, long misshapenRows, long stayingValues) {}

    static InputScan unread(SourceFile source, @Nullable String obstacle) {
        return new InputScan(source, CellEdits.NONE, false, null, 0, obstacle);
    }

    Path file() {
        return source.path();
    }

    /** Whether it has told of every erased value that its load can have quoted. */
    boolean wasSearched() {
        return shape != null && obstacle == null;
    }

    InputScan with(CellEdits others, @Nullable String why) {
        return new InputScan(source, others, hasMember, shape, transformed, why);
    }

    InputScan transformedTo(TransformTrials.Result whole) {
        return new InputScan(source, edits, hasMember || whole.memberRows() > 0, shape, whole.unerased(), obstacle);
    }
}
