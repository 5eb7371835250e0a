package dev.dimload.action;

import dev.dimload.dimension.table.DimensionTable;
import dev.dimload.dimension.table.ErasedMembers;
import dev.dimload.feed.DimensionFeed;
import dev.dimload.inbox.FileContent;
import dev.dimload.inbox.InputCopies;
import dev.dimload.problem.Problems;
import dev.dimload.problem.Refusal;
import dev.dimload.source.Header.ExpectedHeader;
import dev.dimload.source.Rows;
import dev.dimload.source.SourceFile;
import dev.dimload.source.SourceRow;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.apache.commons.io.function.Uncheck;
import org.jspecify.annotations.Nullable;

/** Finds the erased members' cells in a kept input, and blanks them. The file then loads as it did, less those values. */
final class InputScrubber {
    static final String LOADS_OTHERWISE = "with those cells blank it would no longer load as it did";

    private final KeptInputs inputs;
    private final DimensionTable dimension;
    private final DimensionFeed feed;
    private final ErasedMembers members;
    private final ErasedText text;
    private final boolean transforms;

    /**
     * What is to be done about one file.
     *
     * @param lines those of the erased members' rows
     * @param shape how many rows it has, how many of them are misshapen, and how many of the erased members' values stay
     * @param obstacle why values may remain in it
     */
    record Scan(
            SourceFile source,
            Blanks blanks,
            Set<Long> lines,
            List<Long> shape,
            @Nullable String obstacle) {
        Path file() {
            return source.path();
        }

        boolean hasMember() {
            return !lines.isEmpty();
        }

        Scan with(Blanks others, @Nullable String why) {
            return new Scan(source, others, lines, shape, why);
        }
    }

    InputScrubber(KeptInputs inputs, DimensionTable dimension, ErasedMembers members, ErasedText text) {
        this.inputs = inputs;
        this.dimension = dimension;
        this.feed = dimension.feed();
        this.members = members;
        this.text = text;
        this.transforms = feed.source().transform() != null;
    }

    /** Only reads. The values that it finds are added to the erased text. */
    Scan scan(Path file, boolean isQuery) {
        return scan(file, String.valueOf(file.getFileName()), isQuery);
    }

    /** The same for a file that does not lie under its own name, which tells its format. */
    Scan scan(Path file, String name, boolean isQuery) {
        SourceFile source = source(file, name, isQuery);
        if (Files.isRegularFile(file) && source.size() == 0) {
            return new Scan(source, Blanks.NONE, Set.of(), List.of(), null);
        }
        try {
            return transforms ? scanUnderTransform(source) : scanRows(source, List.of());
        } catch (IOException | UncheckedIOException | Refusal unreadable) {
            return new Scan(source, Blanks.NONE, Set.of(), List.of(), "it cannot be read as a file of this feed");
        }
    }

    /**
     * Puts a scrubbed copy in the file's place, and tells why values may remain. {@code beforeReplacing} is given the copy's
     * hash.
     */
    Optional<String> apply(Scan scan, Consumer<String> beforeReplacing) {
        return blankCells(scan, beforeReplacing).or(() -> remainsOutsideRows(scan));
    }

    /** Asked of every file, since a workbook may have the member on another sheet alone. */
    private Optional<String> remainsOutsideRows(Scan scan) {
        if (scan.shape().isEmpty()) {
            return Optional.empty();
        }
        try {
            SourceFile scrubbed =
                    source(scan.file(), scan.source().name(), scan.source().isQueryResult());
            return inputs.formats()
                    .findOutsideRows(scrubbed, text.valuesAndKeys())
                    .map(place -> "the member's key or values may also be in " + text.scrub(place));
        } catch (IOException | UncheckedIOException | Refusal unreadable) {
            return Optional.of("not all of it can be searched");
        }
    }

    private Optional<String> blankCells(Scan scan, Consumer<String> beforeReplacing) {
        if (scan.blanks().isEmpty()) {
            return Optional.ofNullable(scan.obstacle());
        }
        Path draft = null;
        try {
            draft = new InputCopies(inputs.inbox()).newReplacement(scan.file());
            inputs.formats().rewrite(scan.source(), scan.blanks().byLine(), draft);
            Scan again = scan(draft, scan.source().name(), scan.source().isQueryResult());
            if (!again.shape().equals(scan.shape()) || !again.blanks().isEmpty()) {
                return Optional.of(LOADS_OTHERWISE);
            }
            beforeReplacing.accept(FileContent.of(draft).hash());
            InputCopies.replace(draft, scan.file());
            return Optional.ofNullable(scan.obstacle() != null ? scan.obstacle() : again.obstacle());
        } catch (IOException | UncheckedIOException | Refusal failure) {
            return Optional.of("it cannot be rewritten: "
                    + text.scrub(Problems.explain(failure).getMessage()));
        } finally {
            if (draft != null) {
                FileUtils.deleteQuietly(draft.toFile());
            }
        }
    }

    private Scan scanUnderTransform(SourceFile source) throws IOException {
        try (TransformScrubber trials = new TransformScrubber(inputs, source, keyHeaders(), this::scrubberOf, text)) {
            return trials.scan(dropped -> Uncheck.get(() -> scanRows(source, dropped)));
        }
    }

    private Scan scanRows(SourceFile source, List<String> droppedByTransform) throws IOException {
        List<Blanks.Cell> cells = new ArrayList<>();
        Set<Long> lines = new HashSet<>();
        Optional<String> obstacle = Optional.empty();
        long count = 0;
        long misshapen = 0;
        long staying = 0;
        try (Rows rows = inputs.formats().open(source)) {
            RowScrubber scrubber = scrubberOf(rows, droppedByTransform);
            for (; rows.hasNext(); count++) {
                SourceRow row = rows.next();
                misshapen += row.problem() == null ? 0 : 1;
                ErasedMembers.Erased member = scrubber.memberOf(row).orElse(null);
                if (member != null) {
                    List<Blanks.Cell> own = scrubber.blanks(row, member);
                    lines.add(row.line());
                    cells.addAll(own);
                    staying += scrubber.countStaying(row, own);
                    obstacle = obstacle.or(() -> scrubber.lackingHeader(member));
                } else if (scrubber.mayBeStray(row)) {
                    obstacle = Optional.of(rows.place(row.line()) + " is misshapen, and may be an erased member's");
                }
            }
        }
        return new Scan(source, new Blanks(cells), lines, List.of(count, misshapen, staying), obstacle.orElse(null));
    }

    private RowScrubber scrubberOf(Rows rows, List<String> droppedByTransform) {
        return new RowScrubber(dimension, members, text, rows, droppedByTransform);
    }

    /** Only the key is asked for, since an old file may lack columns that the feed has now. */
    private SourceFile source(Path file, String name, boolean isQuery) {
        List<ExpectedHeader> expected = transforms ? List.of() : keyHeaders();
        return new SourceFile(file, name, file.toFile().length(), feed.settings(), expected, isQuery).withEveryValue();
    }

    private List<ExpectedHeader> keyHeaders() {
        Stream<ExpectedHeader> columns = IntStream.range(0, dimension.read().size())
                .mapToObj(slot -> new ExpectedHeader(
                        dimension.read().get(slot).from(),
                        slot >= dimension.key().size()));
        return Stream.concat(
                        columns, RowScrubber.markers(feed).map(marker -> new ExpectedHeader(marker.aliases(), true)))
                .toList();
    }
}
