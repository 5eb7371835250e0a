package dev.dimload.action.erase;

import static java.util.Objects.requireNonNull;

import dev.dimload.action.keep.KeptInputs;
import dev.dimload.dimension.table.DimensionTable;
import dev.dimload.dimension.table.ErasedMembers;
import dev.dimload.feed.DimensionFeed;
import dev.dimload.history.Values;
import dev.dimload.inbox.Inbox;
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
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.lang3.stream.Streams;

/** Finds the erased members' cells in a kept input, and adds their values to the erased text. It only reads. */
final class InputScanner {
    /** So many rows are tried, to learn what a transform does with a file's columns. */
    private static final int SAMPLES = 12;

    private final KeptInputs inputs;
    private final DimensionTable dimension;
    private final DimensionFeed feed;
    private final ErasedMembers members;
    private final ErasedText text;
    private final boolean transforms;

    InputScanner(KeptInputs inputs, DimensionTable dimension, ErasedMembers members, ErasedText text) {
        this.inputs = inputs;
        this.dimension = dimension;
        this.feed = dimension.feed();
        this.members = members;
        this.text = text;
        this.transforms = feed.source().transform() != null;
    }

    InputScan scan(Path file) {
        return scan(file, String.valueOf(file.getFileName()), Inbox.isQueryResult(file));
    }

    /** For a file that does not lie under its own name, which tells its format. */
    InputScan scan(Path file, String name, boolean isQuery) {
        SourceFile source = source(file, name, isQuery);
        if (Files.isRegularFile(file) && source.size() == 0) {
            return InputScan.unread(source, null);
        }
        try {
            return transforms ? scanUnderTransform(source) : scanAsItIs(source);
        } catch (IOException | UncheckedIOException | Refusal unreadable) {
            return InputScan.unread(source, "it cannot be read as a file of this feed");
        }
    }

    /** Two scans differ in {@code now()} if the transform uses that, which one transaction does not. */
    boolean transformsAlike(InputScan one, InputScan other) throws IOException {
        if (one.transformed() == other.transformed()) {
            return true;
        }
        try (TransformTrials trials = trials()) {
            return runOn(trials, one.source())
                    .map(TransformTrials.Result::unerased)
                    .equals(runOn(trials, other.source()).map(TransformTrials.Result::unerased));
        }
    }

    private InputScan scanAsItIs(SourceFile source) throws IOException {
        try (Rows file = inputs.formats().open(source)) {
            return scanRows(source, file, scrubberOf(file, ownHeaders()), row -> {});
        }
    }

    private InputScan scanUnderTransform(SourceFile source) throws IOException {
        try (TransformTrials trials = trials()) {
            TransformTrials.Result whole = runOn(trials, source).orElse(null);
            if (whole == null) {
                return scanAsItIs(source).with(CellEdits.NONE, "the transform fails on it");
            }
            whole.memberRows().forEach(row -> row.erasedValues().forEach(value -> text.addValue(row.member(), value)));
            List<SourceRow> samples = samplesOf(source);
            try (Rows file = inputs.formats().open(source)) {
                TransformLineage lineage = new TransformLineage(
                        trials, file, requireNonNull(feed.source().transform()), samples);
                RowScrubber scrubber = scrubberOf(
                        file,
                        withKeySources(
                                file.header(),
                                lineage.keySources(dimension.key().size())));
                List<SourceRow> ofMembers = new ArrayList<>();
                InputScan scan =
                        scanRows(source, file, scrubber, ofMembers::add).transformedTo(whole);
                return scan.members().isEmpty()
                        ? scan
                        : new TransformScrubber(lineage, scrubber, ofMembers).choose(scan, whole);
            }
        }
    }

    private List<SourceRow> samplesOf(SourceFile source) throws IOException {
        try (Rows file = inputs.formats().open(source)) {
            return Streams.of(file)
                    .filter(row -> row.problem() == null)
                    .limit(SAMPLES)
                    .toList();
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

    private InputScan scanRows(SourceFile source, Rows rows, RowScrubber scrubber, Consumer<SourceRow> ofMember) {
        List<CellEdits.Cell> cells = new ArrayList<>();
        Set<Values> found = new HashSet<>();
        Optional<String> obstacle = Optional.empty();
        long count = 0;
        long misshapen = 0;
        long staying = 0;
        for (; rows.hasNext(); count++) {
            SourceRow row = rows.next();
            misshapen += row.problem() == null ? 0 : 1;
            ErasedMembers.Erased member = scrubber.memberOf(row).orElse(null);
            if (member != null) {
                List<CellEdits.Cell> own = scrubber.edits(row, member, Set.of());
                ofMember.accept(row);
                found.add(member.key());
                cells.addAll(own);
                staying += scrubber.countStaying(row, own);
                obstacle = obstacle.or(() -> scrubber.lackingHeader(member));
            } else if (scrubber.hasSlippedErasedKey(row)) {
                obstacle = Optional.of(rows.place(row.line()) + " is misshapen, and may be an erased member's");
            }
        }
        InputScan.Shape shape = new InputScan.Shape(count, misshapen, staying);
        return new InputScan(source, new CellEdits(cells), found, shape, 0, obstacle.orElse(null));
    }

    private RowScrubber scrubberOf(Rows rows, List<ExpectedHeader> headers) {
        return new RowScrubber(dimension, members, text, rows, headers);
    }

    private List<ExpectedHeader> ownHeaders() {
        return dimension.read().stream().map(ExpectedHeader::of).toList();
    }

    /** Only the key is asked for, since an old file may lack columns that the feed has now. */
    SourceFile source(Path file, String name, boolean isQuery) {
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
