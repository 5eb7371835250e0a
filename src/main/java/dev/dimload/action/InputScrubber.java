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
import dev.dimload.source.query.Transform;
import dev.dimload.warehouse.Session;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.jspecify.annotations.Nullable;

/** Finds the erased members' cells in a kept input, and blanks them. The file then loads as it did, less those values. */
final class InputScrubber {
    private final KeptInputs inputs;
    private final DimensionTable dimension;
    private final DimensionFeed feed;
    private final ErasedMembers members;
    private final ErasedText text;
    private final boolean transforms;

    /**
     * What is to be done about one file.
     *
     * @param cells by line and position
     * @param shape how many rows it has, how many of them are misshapen, and how many of the erased members' values stay
     * @param obstacle why values may remain in it
     */
    record Scan(
            SourceFile source,
            Map<Long, Map<Integer, String>> cells,
            List<Long> shape,
            boolean hasMember,
            @Nullable String obstacle) {
        Path file() {
            return source.path();
        }

        Scan blocked(String why) {
            return new Scan(source, cells, shape, hasMember, why);
        }
    }

    /** Whether the result of a file's transform has a value that is erased. */
    private enum Transformed {
        WITH_VALUES,
        WITHOUT_VALUES,
        FAILED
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
            return new Scan(source, Map.of(), List.of(), false, null);
        }
        try {
            Transformed transformed = transforms ? transformed(source) : Transformed.WITHOUT_VALUES;
            try (Rows rows = inputs.formats().open(source)) {
                Scan scan = scan(source, rows);
                return switch (transformed) {
                    case WITHOUT_VALUES -> scan;
                    case WITH_VALUES ->
                        scan.cells().isEmpty()
                                ? scan.blocked("the transform hides which cells its values come from")
                                : scan;
                    case FAILED -> scan.blocked("the transform fails on it");
                };
            }
        } catch (IOException | UncheckedIOException | Refusal unreadable) {
            return new Scan(source, Map.of(), List.of(), false, "it cannot be read as a file of this feed");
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
        if (scan.cells().isEmpty()) {
            return Optional.ofNullable(scan.obstacle());
        }
        Path draft = null;
        try {
            draft = new InputCopies(inputs.inbox()).newReplacement(scan.file());
            inputs.formats().rewrite(scan.source(), scan.cells(), draft);
            Scan again = scan(draft, scan.source().name(), scan.source().isQueryResult());
            if (!again.shape().equals(scan.shape()) || !again.cells().isEmpty()) {
                return Optional.of("with those cells blank it would no longer load as it did");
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

    private Scan scan(SourceFile source, Rows rows) {
        RowScrubber scrubber = new RowScrubber(dimension, members, text, rows);
        Map<Long, Map<Integer, String>> blanked = new HashMap<>();
        boolean hasMember = false;
        String obstacle = null;
        long count = 0;
        long misshapen = 0;
        long staying = 0;
        for (; rows.hasNext(); count++) {
            SourceRow row = rows.next();
            misshapen += row.problem() == null ? 0 : 1;
            ErasedMembers.Erased member = scrubber.memberOf(row).orElse(null);
            if (member != null) {
                hasMember = true;
                Map<Integer, String> blanks = scrubber.blanks(row, member);
                if (!blanks.isEmpty()) {
                    blanked.put(row.line(), blanks);
                }
                staying += scrubber.countStaying(row, blanks);
                obstacle = obstacle != null
                        ? obstacle
                        : scrubber.lackingHeader(member).orElse(null);
            } else if (scrubber.mayBeStray(row)) {
                obstacle = rows.place(row.line()) + " is misshapen, and may be an erased member's";
            }
        }
        return new Scan(source, blanked, List.of(count, misshapen, staying), hasMember, obstacle);
    }

    /** The erased values of the result are added to the erased text. */
    private Transformed transformed(SourceFile source) throws IOException {
        try (Session session = new Session(inputs.session().database());
                Rows incoming = inputs.formats().open(source);
                Rows rows = Transform.apply(
                                session.connection(), incoming, feed.settings(), keyHeaders(), misshapen -> {})
                        .rows()) {
            RowScrubber scrubber = new RowScrubber(dimension, members, text, rows);
            List<String> values = new ArrayList<>();
            rows.forEachRemaining(row ->
                    scrubber.memberOf(row).ifPresent(member -> values.addAll(scrubber.erasedValues(row, member))));
            values.forEach(text::addValue);
            return values.isEmpty() ? Transformed.WITHOUT_VALUES : Transformed.WITH_VALUES;
        } catch (SQLException | Refusal failure) {
            return Transformed.FAILED;
        }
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
