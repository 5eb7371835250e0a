package dev.dimload.action.erase;

import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;

import dev.dimload.action.erase.TransformTrials.Result;
import dev.dimload.feed.SqlText;
import dev.dimload.source.Rows;
import dev.dimload.source.SourceRow;
import dev.dimload.value.CellText;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.Strings;

/**
 * Finds which columns of a file a transform makes the key and the erased values of. It runs the transform on single rows,
 * with one cell changed at a time.
 *
 * @param samples some of the file's rows
 */
record TransformLineage(TransformTrials trials, Rows file, String sql, List<SourceRow> samples) {
    /** So many cells of other rows are tried in a cell's place, for a column whose values are looked up or cast. */
    private static final int OTHER_ROWS = 2;

    /**
     * Positions in a file's rows.
     *
     * @param likely a change of these changed an erased value; if no row passes the transform, all that it names
     * @param possible the transform names these, but no change of them showed what for
     */
    record Sources(Set<Integer> likely, Set<Integer> possible) {
        Set<Integer> all() {
            return Stream.concat(likely.stream(), possible.stream()).collect(toSet());
        }
    }

    /** What changes with a cell. */
    private enum Effect {
        ERASED_VALUE,
        SOMETHING_ELSE,
        NOTHING
    }

    /** A row, and what the transform makes of it alone. */
    private record Probe(SourceRow row, Result made) {}

    /** For each part of the key, the positions whose cells the transform passes on as that part, in all samples. */
    List<List<Integer>> keySources(int parts) {
        List<Probe> probes = probes(samples.stream())
                .filter(probe -> !probe.made().firstKey().isEmpty())
                .toList();
        return IntStream.range(0, parts)
                .mapToObj(part -> positions()
                        .filter(position -> !probes.isEmpty()
                                && probes.stream()
                                        .allMatch(probe -> cell(probe.row(), position)
                                                .equals(probe.made().firstKey().get(part))))
                        .toList())
                .toList();
    }

    /** The rows must all have one erased member's key. Where a filter leaves out all of them, the first is changed until it passes. */
    Sources erasedSources(List<SourceRow> rows) {
        Probe fullest = fullest(Stream.concat(rows.stream(), Stream.of(filled(rows.get(0)))))
                .or(() -> fullest(positions().flatMap(position -> variantsOf(rows.get(0), position))))
                .orElse(null);
        if (fullest == null) {
            return new Sources(positions().filter(this::isNamed).collect(toSet()), Set.of());
        }
        Map<Integer, Effect> effects = effectsIn(fullest, Set.of());
        Set<Integer> likely = new HashSet<>(having(Effect.ERASED_VALUE, effects));
        // With those empty, a coalesce shows what it falls back on.
        SourceRow emptied = fullest.row();
        for (int position : likely) {
            emptied = emptied.withCell(position, "");
        }
        probe(emptied)
                .filter(probe -> probe.made().hasMember())
                .ifPresent(probe -> likely.addAll(having(Effect.ERASED_VALUE, effectsIn(probe, likely))));
        return new Sources(
                likely,
                having(Effect.NOTHING, effects).stream().filter(this::isNamed).collect(toSet()));
    }

    private Optional<Probe> fullest(Stream<SourceRow> rows) {
        return probes(rows)
                .filter(probe -> probe.made().hasMember())
                .max(Comparator.comparingLong(
                        probe -> probe.made().erasedValues().count()));
    }

    /** One empty cell would hide all those that it is concatenated with. */
    private SourceRow filled(SourceRow row) {
        return row.withCells(positions()
                .map(position -> StringUtils.defaultIfEmpty(cell(row, position), CellEdits.FILLER))
                .toArray(String[]::new));
    }

    private Map<Integer, Effect> effectsIn(Probe probe, Set<Integer> known) {
        return positions()
                .filter(position -> !known.contains(position))
                .filter(position ->
                        !probe.made().dropped().contains(file.header().names().get(position)))
                .collect(toMap(position -> position, position -> effectOf(probe, position)));
    }

    private Effect effectOf(Probe probe, int position) {
        String cell = cell(probe.row(), position);
        List<Result> results =
                probes(variantsOf(probe.row(), position)).map(Probe::made).toList();
        List<Result> passed = results.stream()
                .filter(made ->
                        made.hasMember() && made.firstKey().equals(probe.made().firstKey()))
                .toList();
        // Where a filter or a join lets no other cell through, only the text can tell.
        boolean isSource = passed.isEmpty()
                ? cell.length() > 1 && probe.made().erasedValues().anyMatch(value -> Strings.CI.contains(value, cell))
                : passed.stream()
                        .anyMatch(made -> !made.memberRows().equals(probe.made().memberRows()));
        if (isSource) {
            return Effect.ERASED_VALUE;
        }
        return results.stream().allMatch(made -> made.unerased() == probe.made().unerased())
                ? Effect.NOTHING
                : Effect.SOMETHING_ELSE;
    }

    /** The row with other cells at this position. A condition may answer only to the constant that it names. */
    private Stream<SourceRow> variantsOf(SourceRow row, int position) {
        String cell = cell(row, position);
        Stream<String> ofOtherRows = samples.stream()
                .map(sample -> cell(sample, position))
                .filter(other -> !other.equals(cell))
                .distinct()
                .limit(OTHER_ROWS);
        Stream<String> compared =
                SqlText.constantsAfter(sql, columnName(position)).stream().flatMap(TransformLineage::withNeighbours);
        return Stream.of(Stream.of("", CellEdits.FILLER), ofOtherRows, compared)
                .flatMap(Function.identity())
                .filter(other -> !other.equals(cell))
                .distinct()
                .map(other -> row.withCell(position, other));
    }

    private static Stream<String> withNeighbours(String constant) {
        return constant.matches("\\d{1,18}")
                ? LongStream.of(-1, 0, 1).mapToObj(step -> Long.toString(Long.parseLong(constant) + step))
                : Stream.of(constant);
    }

    private static Set<Integer> having(Effect effect, Map<Integer, Effect> effects) {
        return effects.keySet().stream()
                .filter(position -> effects.get(position) == effect)
                .collect(toSet());
    }

    private boolean isNamed(int position) {
        return SqlText.names(sql, columnName(position));
    }

    private String columnName(int position) {
        return file.header().columnNames().get(position);
    }

    private Stream<Probe> probes(Stream<SourceRow> rows) {
        return rows.flatMap(row -> probe(row).stream());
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
