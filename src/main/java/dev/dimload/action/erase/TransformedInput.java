package dev.dimload.action.erase;

import dev.dimload.source.Formats;
import dev.dimload.source.Header.ExpectedHeader;
import dev.dimload.source.Rows;
import dev.dimload.source.SourceFile;
import dev.dimload.source.SourceRow;
import dev.dimload.source.query.Lineage;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Scans one kept input of a feed that has a transform. */
final class TransformedInput {
    private static final String FAILS = "the transform fails on it";

    /** So many of the others' rows are tried with the members', since a transform may compare rows with each other. */
    private static final int OTHER_ROWS = 20;

    private final Formats formats;
    private final ErasureSearch search;
    private final TransformTrials trials;
    private final SourceFile source;

    /** What the transform makes of the file, unless it fails. */
    private final Optional<TransformTrials.Result> whole;

    private final List<SourceRow> rowsOfMembers = new ArrayList<>();
    private final List<SourceRow> rowsToTry = new ArrayList<>();

    TransformedInput(Formats formats, ErasureSearch search, TransformTrials trials, SourceFile source)
            throws IOException {
        this.formats = formats;
        this.search = search;
        this.trials = trials;
        this.source = source;
        this.whole = trials.run(source);
    }

    InputScan scan() throws IOException {
        whole.stream()
                .flatMap(made -> made.memberRows().stream())
                .forEach(row -> row.erased().stream()
                        .filter(CellEdits::holdsValue)
                        .forEach(value -> search.text().addValue(row.member(), value)));
        try (Rows file = formats.open(source)) {
            Optional<List<Lineage>> columns = trials.lineage(file.header());
            if (columns.isEmpty()) {
                return InputScan.of(source, file, search.finderIn(file), search.scrubberOf(file), this::collect)
                        .withEdits(CellEdits.NONE)
                        .hinderedBy(FAILS);
            }
            SlotLineage lineage =
                    new SlotLineage(columns.get(), search.dimension().key().size());
            InputScan scan = narrow(scanRows(file, lineage), file, lineage);
            return findsRowsLeftOut(lineage) ? scan : scan.hinderedBy("the transform hides whose rows it leaves out");
        }
    }

    private InputScan scanRows(Rows file, SlotLineage lineage) {
        List<ExpectedHeader> headers = lineage.inFile(search.headers(), file.header());
        MemberFinder finder =
                new MemberFinder(search, file, headers, lineage.passesKeyOn() ? null : keysIn(file, lineage));
        return InputScan.of(source, file, finder, new RowScrubber(search, file, headers, lineage), this::collect);
    }

    private void collect(SourceRow row, boolean isErased) {
        if (isErased || rowsToTry.size() < OTHER_ROWS) {
            rowsToTry.add(row);
        }
        if (isErased) {
            rowsOfMembers.add(row);
        }
    }

    private InputScan narrow(InputScan ofRows, Rows file, SlotLineage lineage) {
        InputScan scan = whole.map(ofRows::transformedTo).orElse(ofRows);
        if (scan.members().isEmpty()) {
            return scan;
        }
        if (whole.isEmpty()) {
            return scan.withEdits(CellEdits.NONE).hinderedBy(FAILS);
        }
        InputScan narrowed = new TransformScrubber(trials, file, lineage, rowsToTry).narrow(scan);
        boolean foundAllRows = trials.run(file, rowsOfMembers)
                .filter(own -> valuesOf(own, lineage).containsAll(valuesOf(whole.get(), lineage)))
                .isPresent();
        return foundAllRows
                ? narrowed
                : narrowed.hinderedBy("the transform hides which rows the member's values come from");
    }

    /** Each member's key, alone and with each of its erased values that is made of cells, as a count of rows is not. */
    private static Set<List<Object>> valuesOf(TransformTrials.Result made, SlotLineage lineage) {
        Set<List<Object>> values = new HashSet<>();
        for (TransformTrials.MemberRow row : made.memberRows()) {
            Iterator<Lineage> columns = lineage.ofErased(row.member()).iterator();
            values.add(List.of(row.member().key()));
            for (String value : row.erased()) {
                if (columns.next().sources().findAny().isPresent() && CellEdits.holdsValue(value)) {
                    values.add(List.of(row.member().key(), value));
                }
            }
        }
        return values;
    }

    /** Whether a member's row would have been found although the transform leaves it out. */
    private boolean findsRowsLeftOut(SlotLineage lineage) throws IOException {
        if (lineage.passesKeyOn() || whole.filter(made -> !made.dropsRows()).isPresent()) {
            return true;
        }
        try (Rows file = formats.open(source)) {
            return keysIn(file, lineage)
                    .keepsOutlines(whole.map(TransformTrials.Result::firstKey).orElse(List.of()));
        }
    }

    private ComputedKeys keysIn(Rows file, SlotLineage lineage) {
        return new ComputedKeys(trials, file, lineage.ofKey(), search.members());
    }
}
