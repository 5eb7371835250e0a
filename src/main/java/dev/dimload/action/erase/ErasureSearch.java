package dev.dimload.action.erase;

import dev.dimload.dimension.load.DimensionLoad;
import dev.dimload.dimension.table.DimensionTable;
import dev.dimload.dimension.table.ErasedMembers;
import dev.dimload.source.Header.ExpectedHeader;
import dev.dimload.source.Rows;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** What an erasure looks for in a dimension's files: its members, and the values of theirs that have been found so far. */
record ErasureSearch(DimensionTable dimension, ErasedMembers members, ErasedText text) {

    ErasureSearch(DimensionTable dimension, ErasedMembers members) {
        this(dimension, members, new ErasedText(dimension, members));
    }

    /** Those of the columns that the feed reads. */
    List<ExpectedHeader> headers() {
        return dimension.read().stream().map(ExpectedHeader::of).toList();
    }

    /** Only the key must be there, since an old file may lack columns that the feed has now. */
    List<ExpectedHeader> requiringKeyOnly() {
        Stream<ExpectedHeader> columns = IntStream.range(0, dimension.read().size())
                .mapToObj(slot -> new ExpectedHeader(
                        dimension.read().get(slot).from(),
                        slot >= dimension.key().size()));
        return Stream.concat(columns, markers().map(marker -> new ExpectedHeader(marker.aliases(), true)))
                .toList();
    }

    /** The headers that the feed reads beside its columns. */
    Stream<ExpectedHeader> markers() {
        return DimensionLoad.headers(dimension.feed()).stream()
                .skip(dimension.feed().columns().size());
    }

    /** For rows that have the feed's own headers, as do a file with no transform and a transform's result. */
    MemberFinder finderIn(Rows rows) {
        return new MemberFinder(this, rows, headers(), null);
    }

    RowScrubber scrubberOf(Rows rows) {
        return new RowScrubber(this, rows, headers(), SlotLineage.NONE);
    }
}
