package dev.dimload.action;

import static java.util.Objects.requireNonNull;

import dev.dimload.dimension.table.DimensionTable;
import dev.dimload.dimension.table.ErasedMembers;
import dev.dimload.feed.DimensionFeed;
import dev.dimload.inbox.FileContent;
import dev.dimload.inbox.InputCopies;
import dev.dimload.problem.Problems;
import dev.dimload.problem.Refusal;
import dev.dimload.source.Header;
import dev.dimload.source.Header.ExpectedHeader;
import dev.dimload.source.Rows;
import dev.dimload.source.SourceFile;
import dev.dimload.source.SourceRow;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.apache.commons.lang3.stream.Streams;
import org.jspecify.annotations.Nullable;

/** Finds the erased members' cells in a kept input, and blanks them. The file then loads as it did, less those values. */
final class InputScrubber {
    /** So many rows are tried, to learn what a transform does with a file's columns. */
    private static final int SAMPLES = 12;

    private final KeptInputs inputs;
    private final DimensionTable dimension;
    private final DimensionFeed feed;
    private final ErasedMembers members;
    private final ErasedText text;
    private final boolean transforms;

    /**
     * What is to be done about one file.
     *
     * @param shape how many rows it has, how many of them are misshapen, and how many of the erased members' values stay
     * @param transformed a digest of what a transform makes of it, less the erased values
     * @param obstacle why values may remain in it
     */
    record Scan(
            SourceFile source,
            Blanks blanks,
            boolean hasMember,
            List<Long> shape,
            long transformed,
            @Nullable String obstacle) {
        Path file() {
            return source.path();
        }

        Scan with(Blanks others, @Nullable String why) {
            return new Scan(source, others, hasMember, shape, transformed, why);
        }

        private Scan of(TransformTrials.Result whole) {
            return new Scan(source, blanks, hasMember || whole.memberRows() > 0, shape, whole.unerased(), obstacle);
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
            return new Scan(source, Blanks.NONE, false, List.of(), 0, null);
        }
        try {
            return transforms ? scanUnderTransform(source) : scanRows(source, ownHeaders());
        } catch (IOException | UncheckedIOException | Refusal unreadable) {
            return new Scan(source, Blanks.NONE, false, List.of(), 0, "it cannot be read as a file of this feed");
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
            if (!again.shape().equals(scan.shape()) || !again.blanks().isEmpty() || !transformsAlike(scan, again)) {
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

    /** Two scans differ in {@code now()} if the transform uses that, which one transaction does not. */
    private boolean transformsAlike(Scan one, Scan other) throws IOException {
        if (one.transformed() == other.transformed()) {
            return true;
        }
        try (TransformTrials trials = trials()) {
            return runOn(trials, one.source())
                    .map(TransformTrials.Result::unerased)
                    .equals(runOn(trials, other.source()).map(TransformTrials.Result::unerased));
        }
    }

    private Scan scanUnderTransform(SourceFile source) throws IOException {
        try (TransformTrials trials = trials()) {
            TransformTrials.Result whole = runOn(trials, source).orElse(null);
            if (whole == null) {
                return scanRows(source, ownHeaders()).with(Blanks.NONE, "the transform fails on it");
            }
            whole.erased().stream().filter(RowScrubber::holdsValue).forEach(text::addValue);
            List<SourceRow> samples;
            List<ExpectedHeader> headers;
            try (Rows file = inputs.formats().open(source)) {
                samples = Streams.of(file)
                        .filter(row -> row.problem() == null)
                        .limit(SAMPLES)
                        .toList();
                headers = withKeySources(
                        file.header(),
                        new TransformLineage(trials, file)
                                .keySources(samples, dimension.key().size()));
            }
            Scan scan = scanRows(source, headers).of(whole);
            if (!scan.hasMember()) {
                return scan;
            }
            try (Rows file = inputs.formats().open(source)) {
                String sql = requireNonNull(feed.source().transform());
                return new TransformScrubber(trials, file, scrubberOf(file, headers), samples, sql).choose(scan, whole);
            }
        }
    }

    /** A transform may give the key another name than the file does. */
    private List<ExpectedHeader> withKeySources(Header header, List<List<Integer>> sources) {
        List<ExpectedHeader> headers = new ArrayList<>(ownHeaders());
        for (int part = 0; part < sources.size(); part++) {
            List<Integer> positions = sources.get(part);
            if (!positions.isEmpty() && !positions.contains(header.positionOf(headers.get(part)))) {
                headers.set(part, ExpectedHeader.of(header.label(positions.get(0))));
            }
        }
        return headers;
    }

    private TransformTrials trials() {
        return new TransformTrials(inputs, keyHeaders(), result -> scrubberOf(result, ownHeaders()));
    }

    private Optional<TransformTrials.Result> runOn(TransformTrials trials, SourceFile source) throws IOException {
        try (Rows file = inputs.formats().open(source)) {
            return trials.run(file);
        }
    }

    private Scan scanRows(SourceFile source, List<ExpectedHeader> headers) throws IOException {
        List<Blanks.Cell> cells = new ArrayList<>();
        boolean hasMember = false;
        Optional<String> obstacle = Optional.empty();
        long count = 0;
        long misshapen = 0;
        long staying = 0;
        try (Rows rows = inputs.formats().open(source)) {
            RowScrubber scrubber = scrubberOf(rows, headers);
            for (; rows.hasNext(); count++) {
                SourceRow row = rows.next();
                misshapen += row.problem() == null ? 0 : 1;
                ErasedMembers.Erased member = scrubber.memberOf(row).orElse(null);
                if (member != null) {
                    List<Blanks.Cell> own = scrubber.blanks(row, member, Set.of());
                    hasMember = true;
                    cells.addAll(own);
                    staying += scrubber.countStaying(row, own);
                    obstacle = obstacle.or(() -> scrubber.lackingHeader(member));
                } else if (scrubber.mayBeStray(row)) {
                    obstacle = Optional.of(rows.place(row.line()) + " is misshapen, and may be an erased member's");
                }
            }
        }
        return new Scan(
                source, new Blanks(cells), hasMember, List.of(count, misshapen, staying), 0, obstacle.orElse(null));
    }

    private RowScrubber scrubberOf(Rows rows, List<ExpectedHeader> headers) {
        return new RowScrubber(dimension, members, text, rows, headers);
    }

    private List<ExpectedHeader> ownHeaders() {
        return dimension.read().stream().map(ExpectedHeader::of).toList();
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
