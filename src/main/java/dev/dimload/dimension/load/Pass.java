package dev.dimload.dimension.load;

import dev.dimload.dimension.table.DimensionJournal;
import dev.dimload.dimension.table.DimensionTable;
import dev.dimload.dimension.table.VersionStore;
import dev.dimload.history.Coverage;
import dev.dimload.ledger.FeedState;
import dev.dimload.ledger.LoadRecord;
import dev.dimload.load.CellReader;
import dev.dimload.load.Load;
import dev.dimload.source.Rows;
import java.time.Instant;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * What the steps of one pass over the source share.
 *
 * @param highWaterMark the latest time that an earlier load observed anything at
 * @param startedEmpty whether the table had no row at all, so that there is nothing to look up
 */
record Pass(
        Load load,
        DimensionTable dimension,
        LoadTiming timing,
        FeedState.Shape shape,
        Coverage coverage,
        long epoch,
        Instant highWaterMark,
        boolean startedEmpty,
        VersionStore versions,
        DimensionJournal memory,
        UnchangedRecorder seen) {

    static Pass over(Rows rows, Load load, DimensionTable dimension, LoadTiming timing, boolean startedEmpty) {
        List<String> names = dimension.slotNames();
        List<String> absent = IntStream.range(0, dimension.read().size())
                .filter(slot -> rows.header()
                                .positionOf(CellReader.wanted(dimension.read().get(slot)))
                        < 0)
                .mapToObj(names::get)
                .toList();
        FeedState.Shape shape = FeedChangeDetector.of(load.session(), dimension, load.state(), absent);
        Coverage coverage = new Coverage(
                absent.stream().map(names::indexOf).collect(Collectors.toSet()),
                shape.fills().stream().map(names::indexOf).collect(Collectors.toSet()));
        long epoch = load.state()
                .filter(state -> !FeedChangeDetector.seals(state.shape(), shape))
                .map(FeedState::epoch)
                .orElse(load.id() == LoadRecord.DRY_RUN ? Long.MAX_VALUE : load.id());
        if (load.state().filter(state -> state.epoch() != epoch).isPresent()) {
            load.note("the feed's rules of history have changed, so the versions written until now are sealed");
        }
        return new Pass(
                load,
                dimension,
                timing,
                shape,
                coverage,
                epoch,
                load.state().map(FeedState::highWaterMark).orElse(Instant.MIN),
                startedEmpty,
                new VersionStore(load.session(), dimension, note -> load.note("%s", note)),
                new DimensionJournal(load.session(), dimension),
                new UnchangedRecorder(dimension.rules(), timing));
    }
}
