package dev.dimload.action.erase;

import static java.util.stream.Collectors.joining;

import dev.dimload.dimension.keys.SurrogateKeyResolver;
import dev.dimload.dimension.table.DimensionTable;
import dev.dimload.dimension.table.ErasedMembers;
import dev.dimload.dimension.table.ErasedMembers.Erased;
import dev.dimload.history.Values;
import dev.dimload.load.BadRow;
import dev.dimload.load.CellReader;
import dev.dimload.source.Header.ExpectedHeader;
import dev.dimload.source.Rows;
import dev.dimload.source.SourceRow;
import dev.dimload.value.CellText;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** Tells which rows of one source are an erased member's. It adds the spellings of their keys to the erased text. */
final class MemberFinder {
    private static final Pattern SEPARATOR = Pattern.compile("[,;|\t]");

    private final DimensionTable dimension;
    private final ErasedMembers members;
    private final ErasedText text;
    private final int width;
    private final List<CellReader> cells;
    private final List<Integer> positions;
    private final @Nullable ComputedKeys computed;

    /** {@code headers} begin with those of the key. {@code computed} is for a file whose key a transform does not just pass on. */
    MemberFinder(ErasureSearch search, Rows rows, List<ExpectedHeader> headers, @Nullable ComputedKeys computed) {
        this.dimension = search.dimension();
        this.members = search.members();
        this.text = search.text();
        List<ExpectedHeader> ofKey = headers.subList(0, dimension.key().size());
        this.width = rows.header().namedWidth();
        this.cells =
                ofKey.stream().map(part -> CellReader.of(rows, "key", part)).toList();
        this.positions = ofKey.stream().map(rows.header()::positionOf).toList();
        this.computed = computed;
    }

    Optional<Erased> memberOf(SourceRow row) {
        if (computed != null) {
            return computed.memberOf(row);
        }
        Optional<Erased> member = keyOf(row).map(members::find).filter(Erased::isInForce);
        member.ifPresent(found -> text.addKey(CellReader.show(cells, row), found));
        return member;
    }

    List<String> keyAsWritten(SourceRow row) {
        return cells.stream()
                .map(cell -> CellText.trim(Objects.toString(cell.raw(row), "")))
                .toList();
    }

    /**
     * For a row that {@link #memberOf} does not know: whether a separator too many, too few or of another kind may have
     * moved an erased member's key out of its place. It may as well be another member's row, so it is not blanked.
     */
    boolean hasSlippedErasedKey(SourceRow row) {
        // A surplus cell that is empty is no fault of its row, so only the key shows that the cells have moved.
        if (row.problem() == null && (computed != null || keyOf(row).isPresent())) {
            return false;
        }
        List<String> written =
                Arrays.stream(row.cells()).filter(Objects::nonNull).toList();
        List<String> pieces = written.size() == 1 ? List.of(SEPARATOR.split(written.get(0), -1)) : written;
        // Nothing comes before the first cell that could shift it.
        int surplus = positions.equals(List.of(0)) ? 0 : pieces.size() - width;
        Optional<Erased> owner = IntStream.rangeClosed(Math.min(surplus, 0), Math.max(surplus, 0))
                .mapToObj(shift -> positions.stream()
                        .map(position -> position + shift)
                        .map(position -> position >= 0 && position < pieces.size() ? pieces.get(position) : "")
                        .map(piece -> StringUtils.strip(piece, "\" "))
                        .collect(joining(", ")))
                .flatMap(shifted -> Stream.ofNullable(text.memberOf(shifted)))
                .findFirst();
        // A message about the row quotes what stands in the key's place, and its last cell.
        owner.ifPresent(member -> Stream.of(CellReader.show(cells, row), written.get(written.size() - 1))
                .filter(quoted -> !text.isKey(quoted))
                .forEach(quoted -> text.addValue(member, quoted)));
        return owner.isPresent();
    }

    private Optional<Values> keyOf(SourceRow row) {
        try {
            return Optional.ofNullable(
                    SurrogateKeyResolver.read(row, cells, dimension.key().columns()));
        } catch (BadRow unreadable) {
            return Optional.empty();
        }
    }
}
