package dev.dimload.action.erase;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import dev.dimload.dimension.keys.SurrogateKeyResolver;
import dev.dimload.dimension.load.DimensionLoad;
import dev.dimload.dimension.table.DimensionTable;
import dev.dimload.dimension.table.ErasedMembers;
import dev.dimload.dimension.table.ErasedMembers.Erased;
import dev.dimload.feed.DimensionFeed;
import dev.dimload.history.Values;
import dev.dimload.load.BadRow;
import dev.dimload.load.CellReader;
import dev.dimload.source.Header;
import dev.dimload.source.Header.ExpectedHeader;
import dev.dimload.source.Rows;
import dev.dimload.source.SourceRow;
import dev.dimload.value.CellText;
import dev.dimload.value.Names;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** Tells which rows of one source are an erased member's, and which of their cells must go. It adds those to the erased text. */
final class RowScrubber {
    private static final Pattern SEPARATOR = Pattern.compile("[,;|\t]");

    private final DimensionTable dimension;
    private final ErasedMembers members;
    private final ErasedText text;
    private final Header header;
    private final boolean transforms;

    private final List<CellReader> cells;
    private final List<Integer> positions;

    /** Where the key, the time and the delete marker are. They say where a row belongs in the history, which stays. */
    private final Set<Integer> structure;

    /** {@code headers} are those of the columns that the feed reads. */
    RowScrubber(
            DimensionTable dimension, ErasedMembers members, ErasedText text, Rows rows, List<ExpectedHeader> headers) {
        this.dimension = dimension;
        this.members = members;
        this.text = text;
        this.header = rows.header();
        this.transforms = dimension.feed().source().transform() != null;
        this.cells = IntStream.range(0, headers.size())
                .mapToObj(slot -> CellReader.of(rows, dimension.slotNames().get(slot), headers.get(slot)))
                .toList();
        this.positions = headers.stream().map(header::positionOf).toList();
        this.structure = new HashSet<>(positions.subList(0, dimension.key().size()));
        markers(dimension.feed()).forEach(marker -> structure.add(header.positionOf(marker)));
    }

    /** The headers that the feed reads beside its columns. */
    static Stream<ExpectedHeader> markers(DimensionFeed feed) {
        return DimensionLoad.headers(feed).stream().skip(feed.columns().size());
    }

    Optional<Erased> memberOf(SourceRow row) {
        Optional<Erased> member = keyOf(row).map(members::find).filter(Erased::isInForce);
        member.ifPresent(found -> text.addKey(CellReader.show(keyCells(), row), found));
        return member;
    }

    List<String> keyAsWritten(SourceRow row) {
        return keyCells().stream()
                .map(cell -> CellText.trim(Objects.toString(cell.raw(row), "")))
                .toList();
    }

    /** Another row of the source, with this one's key. */
    SourceRow withKeyOf(SourceRow row, SourceRow other) {
        SourceRow copy = other;
        for (int position : positions.subList(0, dimension.key().size())) {
            copy = copy.withCell(position, row.cells()[position]);
        }
        return copy;
    }

    /** Those of the member's erased columns, as the row spells them. */
    List<String> erasedCells(SourceRow row, Erased member) {
        return erasedSlots(member)
                .mapToObj(slot -> Objects.toString(cells.get(slot).raw(row), ""))
                .toList();
    }

    /** The cells that should go. {@code sources} are the positions that a transform makes erased values of. */
    List<CellEdits.Cell> edits(SourceRow row, Erased member, Set<Integer> sources) {
        erasedCells(row, member).stream().filter(RowScrubber::holdsValue).forEach(cell -> text.addValue(member, cell));
        if (row.problem() == null) {
            addTypedValues(row, member);
        }
        Set<Integer> erased = erasedPositions(member);
        List<CellEdits.Cell> edits = new ArrayList<>();
        for (int position = 0; position < row.cells().length; position++) {
            String cell = row.cells()[position];
            if (cell == null || !holdsValue(cell) || structure.contains(position)) {
                continue;
            }
            // No cell of a misshapen row is sure to be under its header. Were they blank, it might pass for a good one.
            if (row.problem() != null) {
                text.addValue(member, member.coversAll() || position >= positions.size() ? cell : null);
                edits.add(new CellEdits.Cell(member.key(), row.line(), position, ErasedText.MARK));
            } else if (erased.contains(position)
                    || (!positions.contains(position)
                            && (sources.contains(position) || isCopy(position, cell, member)))) {
                edits.add(new CellEdits.Cell(member.key(), row.line(), position, ""));
            }
        }
        return edits;
    }

    /**
     * For a row that {@link #memberOf} does not know: whether a separator too many, too few or of another kind may have
     * moved an erased member's key out of its place. It may as well be another member's row, so it is not blanked.
     */
    boolean hasSlippedErasedKey(SourceRow row) {
        // A surplus cell that is empty is no fault of its row, so only the key shows that the cells have moved.
        if (row.problem() == null && keyOf(row).isPresent()) {
            return false;
        }
        List<String> written =
                Arrays.stream(row.cells()).filter(Objects::nonNull).toList();
        List<String> pieces = written.size() == 1 ? List.of(SEPARATOR.split(written.get(0), -1)) : written;
        List<Integer> key = positions.subList(0, dimension.key().size());
        // Nothing comes before the first cell that could shift it.
        int surplus = key.equals(List.of(0)) ? 0 : pieces.size() - header.namedWidth();
        Optional<Erased> owner = IntStream.rangeClosed(Math.min(surplus, 0), Math.max(surplus, 0))
                .mapToObj(shift -> key.stream()
                        .map(position -> position + shift)
                        .map(position -> position >= 0 && position < pieces.size() ? pieces.get(position) : "")
                        .map(piece -> StringUtils.strip(piece, "\" "))
                        .collect(joining(", ")))
                .flatMap(shifted -> Stream.ofNullable(text.memberOf(shifted)))
                .findFirst();
        // A message about the row quotes what stands in the key's place, and its last cell.
        owner.ifPresent(member -> Stream.of(CellReader.show(keyCells(), row), written.get(written.size() - 1))
                .filter(quoted -> !text.isKey(quoted))
                .forEach(quoted -> text.addValue(member, quoted)));
        return owner.isPresent();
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
                .filter(position -> position >= 0 && !going.contains(position) && holdsValue(row.cells()[position]))
                .count();
    }

    /** An erased column may have been read from a header that the feed file no longer names. */
    Optional<String> lackingHeader(Erased member) {
        if (transforms
                || member.coversAll()
                || header.unknown(DimensionLoad.headers(dimension.feed())).isEmpty()) {
            return Optional.empty();
        }
        return erasedSlots(member)
                .filter(slot -> positions.get(slot) < 0)
                .mapToObj(dimension.read()::get)
                .filter(column -> !column.optional())
                .map(column -> "it has no header for " + column.name() + ", but others that the feed does not read")
                .findFirst();
    }

    /** Whether a cell that the feed does not read may hold an erased value all the same. */
    private boolean isCopy(int position, String cell, Erased member) {
        return member.coversAll()
                || text.has(member, cell, transforms)
                || (position < header.names().size() && isNamedLikeErased(position, member));
    }

    /** As {@code before.email} is like {@code after.email}. */
    private boolean isNamedLikeErased(int position, Erased member) {
        String name = lastName(header.label(position));
        return erasedSlots(member)
                .mapToObj(dimension.read()::get)
                .flatMap(column -> column.from().stream())
                .anyMatch(path -> lastName(path).equals(name));
    }

    private static String lastName(String path) {
        return Names.fold(path.substring(path.lastIndexOf('.') + 1));
    }

    /** A message may quote a value as its column would hold it, such as a date in ISO form. */
    private void addTypedValues(SourceRow row, Erased member) {
        erasedSlots(member).forEach(slot -> {
            try {
                text.addValue(
                        member,
                        cells.get(slot).value(row, dimension.slots().get(slot).type()));
            } catch (BadRow untyped) {
                // No message can have it in another spelling than the file's.
            }
        });
    }

    private Optional<Values> keyOf(SourceRow row) {
        try {
            return Optional.ofNullable(
                    SurrogateKeyResolver.read(row, keyCells(), dimension.key().columns()));
        } catch (BadRow unreadable) {
            return Optional.empty();
        }
    }

    private List<CellReader> keyCells() {
        return cells.subList(0, dimension.key().size());
    }

    private Set<Integer> erasedPositions(Erased member) {
        return erasedSlots(member).mapToObj(positions::get).collect(toSet());
    }

    /** Those that are read from a file, which a companion is not. */
    private IntStream erasedSlots(Erased member) {
        return IntStream.range(0, cells.size()).filter(member.blanking().blanks()::containsKey);
    }

    static boolean holdsValue(@Nullable String cell) {
        return cell != null
                && !CellText.isBlank(cell)
                && !List.of(ErasedText.MARK, CellEdits.FILLER).contains(CellText.trim(cell));
    }
}
