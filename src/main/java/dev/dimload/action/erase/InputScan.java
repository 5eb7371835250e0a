package dev.dimload.action.erase;

import dev.dimload.dimension.table.ErasedMembers;
import dev.dimload.history.Values;
import dev.dimload.source.Rows;
import dev.dimload.source.SourceFile;
import dev.dimload.source.SourceRow;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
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

    /** Reads the rows to their end. {@code seen} is given each, and whether it is an erased member's. */
    static InputScan of(
            SourceFile source,
            Rows rows,
            MemberFinder finder,
            RowScrubber scrubber,
            BiConsumer<SourceRow, Boolean> seen) {
        List<CellEdits.Cell> cells = new ArrayList<>();
        Set<Values> found = new HashSet<>();
        Optional<String> obstacle = Optional.empty();
        long count = 0;
        long misshapen = 0;
        long staying = 0;
        for (; rows.hasNext(); count++) {
            SourceRow row = rows.next();
            misshapen += row.problem() == null ? 0 : 1;
            ErasedMembers.Erased member = finder.memberOf(row).orElse(null);
            seen.accept(row, member != null);
            if (member != null) {
                scrubber.noteValues(row, member);
                List<CellEdits.Cell> own = scrubber.edits(row, member);
                found.add(member.key());
                cells.addAll(own);
                staying += scrubber.countStaying(row, own);
                obstacle = obstacle.or(() -> scrubber.lackingHeader(member));
            } else if (finder.hasSlippedErasedKey(row)) {
                obstacle = Optional.of(rows.place(row.line()) + " is misshapen, and may be an erased member's");
            }
        }
        return new InputScan(
                source, new CellEdits(cells), found, new Shape(count, misshapen, staying), 0, obstacle.orElse(null));
    }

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
