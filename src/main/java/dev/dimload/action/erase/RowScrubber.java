package dev.dimload.action.erase;

import static java.util.stream.Collectors.toSet;

import dev.dimload.dimension.load.DimensionLoad;
import dev.dimload.dimension.table.DimensionTable;
import dev.dimload.dimension.table.ErasedMembers.Erased;
import dev.dimload.load.BadRow;
import dev.dimload.load.CellReader;
import dev.dimload.source.Header;
import dev.dimload.source.Header.ExpectedHeader;
import dev.dimload.source.Rows;
import dev.dimload.source.SourceRow;
import dev.dimload.source.query.Lineage;
import dev.dimload.value.Names;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Tells which cells of an erased member's row must go, in one source. */
final class RowScrubber {
    private final DimensionTable dimension;
    private final ErasedText text;
    private final Header header;
    private final SlotLineage lineage;
    private final List<CellReader> cells;
    private final List<Integer> positions;

    /** Where the key, the time and the delete marker are. They say where a row belongs in the history, which stays. */
    private final Set<Integer> structure;

    /** {@code headers} are those of the columns that the feed reads. */
    RowScrubber(ErasureSearch search, Rows rows, List<ExpectedHeader> headers, SlotLineage lineage) {
        this.dimension = search.dimension();
        this.text = search.text();
        this.header = rows.header();
        this.lineage = lineage;
        this.cells = IntStream.range(0, headers.size())
                .mapToObj(slot -> CellReader.of(rows, dimension.slotNames().get(slot), headers.get(slot)))
                .toList();
        this.positions = headers.stream().map(header::positionOf).toList();
        this.structure = new HashSet<>(positions.subList(0, dimension.key().size()));
        lineage.ofKey().stream().flatMap(Lineage::sources).forEach(structure::add);
        search.markers().forEach(marker -> structure.add(header.positionOf(marker)));
    }

    /** Those of the member's erased columns, as the row spells them. */
    List<String> erasedCells(SourceRow row, Erased member) {
        return erasedSlots(member)
                .mapToObj(slot -> Objects.toString(cells.get(slot).raw(row), ""))
                .toList();
    }

    /** The cells that should go. Under a transform, {@link TransformScrubber} tells which of them can. */
    List<CellEdits.Cell> edits(SourceRow row, Erased member) {

        Set<Integer> erased = new HashSet<>(erasedPositions(member));
        lineage.ofErased(member).flatMap(Lineage::sources).forEach(erased::add);
        List<CellEdits.Cell> edits = new ArrayList<>();
        for (int position = 0; position < row.cells().length; position++) {
            String cell = row.cells()[position];
            if (cell == null || !holdsValue(cell) || structure.contains(position)) {
                continue;
            }
            // No cell of a misshapen row is sure to be under its header. Were they blank, it might pass for a good one.
            if (row.problem() != null) {

                edits.add(new CellEdits.Cell(member, row.line(), position, cell, ErasedText.MARK));
            } else if (erased.contains(position) || (!positions.contains(position) && isCopy(position, cell, member))) {
                edits.add(new CellEdits.Cell(member, row.line(), position, cell, ""));
            }
        }
        return edits;
    }

    /** Only under a transform may a cell such as {@code *} be what an erasure left. */
    private boolean holdsValue(String cell) {
        return dimension.feed().source().transform() == null ? CellEdits.isFilled(cell) : CellEdits.holdsValue(cell);
    }

    /** What a load reads of the row, less the values that are erased. */
    List<String> unerased(SourceRow row, @Nullable Erased member) {
        Set<Integer> erased = member == null ? Set.of() : erasedPositions(member);
        return Stream.concat(positions.stream().filter(position -> !erased.contains(position)), structure.stream())
                .map(position -> position < 0 ? "" : Objects.toString(row.cells()[position], "\0"))
                .toList();
    }

    /** How many of the cells that the feed reads keep a value beside these edits. */
    long countStaying(SourceRow row, List<CellEdits.Cell> edits) {
        Set<Integer> going = edits.stream().map(CellEdits.Cell::position).collect(toSet());
        return Stream.concat(positions.stream(), structure.stream())
                .filter(position ->
                        position >= 0 && !going.contains(position) && CellEdits.holdsValue(row.cells()[position]))
                .count();
    }

    /** An erased column may have been read from a header that the feed file no longer names. */
    Optional<String> lackingHeader(Erased member) {
        if (member.coversAll()
                || header.unknown(DimensionLoad.headers(dimension.feed())).isEmpty()) {
            return Optional.empty();
        }
        return erasedSlots(member)
                .filter(slot -> lineage.equals(SlotLineage.NONE)
                        ? positions.get(slot) < 0
                        : lineage.bySlot().get(slot).equals(Lineage.NONE))
                .mapToObj(dimension.read()::get)
                .filter(column -> !column.optional())
                .map(column -> "it has no header for " + column.name() + ", but others that the feed does not read")
                .findFirst();
    }

    /** Whether a cell that the feed does not read may hold an erased value all the same. */
    private boolean isCopy(int position, String cell, Erased member) {
        return member.coversAll()
                || text.isIn(cell, member)
                || (position < header.names().size() && isNamedLikeErased(position, member));
    }

    /** As {@code before.email} is like {@code after.email}. */
    private boolean isNamedLikeErased(int position, Erased member) {
        String name = lastName(header.label(position));
        Stream<String> read =
                erasedSlots(member).mapToObj(dimension.read()::get).flatMap(column -> column.from().stream());
        return Stream.concat(read, tellingSources(member).map(header::label))
                .anyMatch(path -> lastName(path).equals(name));
    }

    private static String lastName(String path) {
        return Names.fold(path.substring(path.lastIndexOf('.') + 1));
    }

    /** Adds the row's erased values to those that are looked for in messages and in other cells. */
    void noteValues(SourceRow row, Erased member) {
        // Of a misshapen row, a message may quote any cell, and above all a surplus one.
        Stream<Integer> misplaced = IntStream.range(member.coversAll() ? 0 : positions.size(), row.cells().length)
                .filter(position -> row.problem() != null && !structure.contains(position))
                .boxed();
        Stream.concat(
                        erasedCells(row, member).stream(),
                        Stream.concat(tellingSources(member), misplaced).map(position -> row.cells()[position]))
                .filter(CellEdits::holdsValue)
                .forEach(cell -> text.addValue(member, cell));
        if (row.problem() == null) {
            erasedSlots(member).forEach(slot -> text.addValue(member, typed(row, slot)));
        }
    }

    /** A message may quote a value as its column would hold it, such as a date in ISO form. */
    private @Nullable String typed(SourceRow row, int slot) {
        try {
            return cells.get(slot).value(row, dimension.slots().get(slot).type());
        } catch (BadRow untyped) {
            return null;
        }
    }

    private Stream<Integer> tellingSources(Erased member) {
        return lineage.ofErased(member)
                .flatMap(column -> column.tellingSources().stream())
                .filter(position -> !structure.contains(position));
    }

    private Set<Integer> erasedPositions(Erased member) {
        return erasedSlots(member).mapToObj(positions::get).collect(toSet());
    }

    /** Those that are read from a file, which a companion is not. */
    private IntStream erasedSlots(Erased member) {
        return IntStream.range(0, cells.size()).filter(member.blanking().blanks()::containsKey);
    }
}
