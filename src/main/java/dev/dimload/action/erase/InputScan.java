package dev.dimload.action.erase;

import dev.dimload.history.Values;
import dev.dimload.source.SourceFile;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What an erasure must do about one file.
 *
 * @param members the keys of the erased members that it has rows of
 * @param shape null for a file that is empty or cannot be read
 * @param transformed a digest of what a transform makes of it, less the erased values
 * @param obstacle why values may remain in it
 */
record InputScan(
        SourceFile source,
        CellEdits edits,
        Set<Values> members,
        @Nullable Shape shape,
        long transformed,
        @Nullable String obstacle) {

    /** What scrubbing must not change. {@code stayingValues} counts those of the erased members that are not erased. */
    record Shape(long rows, long misshapenRows, long stayingValues) {}

    static InputScan unread(SourceFile source, @Nullable String obstacle) {
        return new InputScan(source, CellEdits.NONE, Set.of(), null, 0, obstacle);
    }

    Path file() {
        return source.path();
    }

    /** Whether it has told of every erased value that its load can have quoted. */
    boolean wasSearched() {
        return shape != null && obstacle == null;
    }

    InputScan withEdits(CellEdits others) {
        return new InputScan(source, others, members, shape, transformed, obstacle);
    }

    /** An earlier obstacle stands. */
    InputScan hinderedBy(String why) {
        return new InputScan(source, edits, members, shape, transformed, Objects.requireNonNullElse(obstacle, why));
    }

    InputScan transformedTo(TransformTrials.Result whole) {
        Set<Values> all = new HashSet<>(members);
        whole.memberRows().forEach(row -> all.add(row.member().key()));
        return new InputScan(source, edits, all, shape, whole.unerased(), obstacle);
    }
}
