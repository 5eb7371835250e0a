package dev.dimload.action;

import dev.dimload.action.TransformTrials.Result;
import dev.dimload.source.Rows;
import dev.dimload.source.SourceRow;
import dev.dimload.value.CellText;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.lang3.Strings;

/** Finds which columns of a file a transform makes the key and the erased values of, by running it on single rows. */
record TransformLineage(TransformTrials trials, Rows file) {
    private static final Pattern LITERAL = Pattern.compile("'([^']*)'");

    /** A row, and what the transform makes of it alone. */
    private record Probe(SourceRow row, Result made) {}

    /** For each part of the key, the positions whose cells the transform passes on as that part, in all these rows. */
    List<List<Integer>> keySources(List<SourceRow> rows, int parts) {
        List<Probe> probes =
                probes(rows).filter(probe -> !probe.made().firstKey().isEmpty()).toList();
        return IntStream.range(0, parts)
                .mapToObj(part -> positions()
                        .filter(position -> !probes.isEmpty()
                                && probes.stream()
                                        .allMatch(probe -> cell(probe.row(), position)
                                                .equals(probe.made().firstKey().get(part))))
                        .toList())
                .toList();
    }

    /** The positions that go into erased values. The rows must all have one erased member's key. */
    Set<Integer> erasedSources(List<SourceRow> rows, String sql) {
        // A case may answer only to a text that it names, or to a cell like another row's.
        List<String> literals =
                LITERAL.matcher(sql).results().map(literal -> literal.group(1)).toList();
        IntFunction<Stream<String>> otherCells = position -> Stream.concat(
                Stream.concat(Stream.of("", Blanks.FILLER), literals.stream()),
                rows.stream().map(row -> cell(row, position)));
        Set<Integer> sources = new HashSet<>();
        probes(rows)
                .filter(probe -> probe.made().memberRows() > 0)
                .max(Comparator.comparingLong(probe -> probe.made().erased().stream()
                        .filter(RowScrubber::holdsValue)
                        .count()))
                .ifPresent(fullest -> {
                    sources.addAll(sourcesIn(fullest, Set.of(), otherCells));
                    // With those empty, a coalesce shows what it falls back on.
                    SourceRow emptied = fullest.row();
                    for (int position : sources) {
                        emptied = Blanks.with(emptied, position, "");
                    }
                    probe(emptied).ifPresent(probe -> sources.addAll(sourcesIn(probe, sources, otherCells)));
                });
        return sources;
    }

    private List<Integer> sourcesIn(Probe probe, Set<Integer> known, IntFunction<Stream<String>> otherCells) {
        return positions()
                .filter(position -> !known.contains(position))
                .filter(position ->
                        !probe.made().dropped().contains(file.header().names().get(position)))
                .filter(position ->
                        probe.made().memberRows() > 0 && goesIntoErased(probe, position, otherCells.apply(position)))
                .toList();
    }

    private boolean goesIntoErased(Probe probe, int position, Stream<String> otherCells) {
        String cell = cell(probe.row(), position);
        boolean anyPassed = false;
        for (String other :
                otherCells.distinct().filter(text -> !text.equals(cell)).toList()) {
            Optional<Result> made = probe(Blanks.with(probe.row(), position, other))
                    .map(Probe::made)
                    .filter(result -> result.memberRows() > 0);
            if (made.isPresent() && !made.get().erased().equals(probe.made().erased())) {
                return true;
            }
            anyPassed |= made.isPresent();
        }
        // Where a filter or a join lets no other cell through, only the text can tell.
        return !anyPassed
                && cell.length() > 1
                && probe.made().erased().stream().anyMatch(value -> Strings.CI.contains(value, cell));
    }

    private Stream<Probe> probes(List<SourceRow> rows) {
        return rows.stream().flatMap(row -> probe(row).stream());
    }

    private Optional<Probe> probe(SourceRow row) {
        return trials.run(file, List.of(row)).map(made -> new Probe(row, made));
    }

    private Stream<Integer> positions() {
        return IntStream.range(0, file.header().names().size()).boxed();
    }

    private static String cell(SourceRow row, int position) {
        return CellText.trim(Objects.toString(row.cells()[position], ""));
    }
}
