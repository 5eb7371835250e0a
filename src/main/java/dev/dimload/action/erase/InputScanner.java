package dev.dimload.action.erase;

import dev.dimload.action.keep.KeptInputs;
import dev.dimload.dimension.table.DimensionTable;
import dev.dimload.dimension.table.ErasedMembers;
import dev.dimload.feed.DimensionFeed;
import dev.dimload.history.Values;
import dev.dimload.inbox.Inbox;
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
import org.jspecify.annotations.Nullable;

/** Finds the erased members' cells in a kept input, and adds their values to the erased text. It only reads. */
final class InputScanner {
    private static final String TRANSFORM_FAILS = "the transform fails on it";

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
            return scanRows(source, file, plainFinder(file), plainScrubber(file), row -> {});
        }
    }

    private InputScan scanUnderTransform(SourceFile source) throws IOException {
        try (TransformTrials trials = trials()) {
            TransformTrials.Result whole = runOn(trials, source).orElse(null);
            if (whole != null) {
                whole.memberRows()
                        .forEach(row -> row.erased().stream()
                                .filter(RowScrubber::holdsValue)
                                .forEach(value -> text.addValue(row.member(), value)));
            }
            try (Rows file = inputs.formats().open(source)) {
                SlotLineage lineage = trials.lineage(file.header(), ownHeaders())
                        .map(columns -> new SlotLineage(columns, dimension.key().size()))
                        .orElse(null);
                if (lineage == null) {
                    return scanAsItIs(source).withEdits(CellEdits.NONE).hinderedBy(TRANSFORM_FAILS);
                }
                InputScan scan = scanByLineage(source, file, trials, lineage, whole);
                return findsRowsLeftOut(source, trials, lineage, whole)
                        ? scan
                        : scan.hinderedBy("the transform hides whose rows it leaves out");
            }
        }
    }

    private InputScan scanByLineage(
            SourceFile source,
            Rows file,
            TransformTrials trials,
            SlotLineage lineage,
            TransformTrials.@Nullable Result whole) {
        List<ExpectedHeader> headers = lineage.inFile(ownHeaders(), file.header());
        ComputedKeys keys = lineage.passesKeyOn() ? null : new ComputedKeys(trials, file, lineage.ofKey(), members);
        List<SourceRow> ofMembers = new ArrayList<>();
        InputScan scan = scanRows(
                source,
                file,
                new MemberFinder(dimension, members, text, file, headers, keys),
                new RowScrubber(dimension, text, file, headers, lineage),
                ofMembers::add);
        if (whole == null) {
            return ofMembers.isEmpty() ? scan : scan.withEdits(CellEdits.NONE).hinderedBy(TRANSFORM_FAILS);
        }
        InputScan both = scan.transformedTo(whole);
        return both.members().isEmpty()
                ? both
                : new TransformScrubber(trials, file, lineage, ofMembers).narrow(both, whole);
    }

    /** Whether a member's row would have been found although the transform leaves it out. */
    private boolean findsRowsLeftOut(
            SourceFile source, TransformTrials trials, SlotLineage lineage, TransformTrials.@Nullable Result whole)
            throws IOException {
        if (lineage.passesKeyOn() || (whole != null && !whole.dropsRows())) {
            return true;
        }
        try (Rows file = inputs.formats().open(source)) {
            return new ComputedKeys(trials, file, lineage.ofKey(), members)
                    .keepsOutlines(whole == null ? List.of() : whole.firstKey());
        }
    }

    private TransformTrials trials() {
        return new TransformTrials(inputs, keyHeaders(), this::plainFinder, this::plainScrubber);
    }

    private Optional<TransformTrials.Result> runOn(TransformTrials trials, SourceFile source) throws IOException {
        try (Rows file = inputs.formats().open(source)) {
            return trials.run(file);
        }
    }

    private InputScan scanRows(
            SourceFile source, Rows rows, MemberFinder finder, RowScrubber scrubber, Consumer<SourceRow> ofMember) {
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
            if (member != null) {
                List<CellEdits.Cell> own = scrubber.edits(row, member);
                ofMember.accept(row);
                found.add(member.key());
                cells.addAll(own);
                staying += scrubber.countStaying(row, own);
                obstacle = obstacle.or(() -> scrubber.lackingHeader(member));
            } else if (finder.hasSlippedErasedKey(row)) {
                obstacle = Optional.of(rows.place(row.line()) + " is misshapen, and may be an erased member's");
            }
        }
        InputScan.Shape shape = new InputScan.Shape(count, misshapen, staying);
        return new InputScan(source, new CellEdits(cells), found, shape, 0, obstacle.orElse(null));
    }

    /** For rows that have the feed's own headers, as do a file with no transform and a transform's result. */
    private MemberFinder plainFinder(Rows rows) {
        return new MemberFinder(dimension, members, text, rows, ownHeaders(), null);
    }

    private RowScrubber plainScrubber(Rows rows) {
        return new RowScrubber(dimension, text, rows, ownHeaders(), SlotLineage.NONE);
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
