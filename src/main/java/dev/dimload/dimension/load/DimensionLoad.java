package dev.dimload.dimension.load;

import dev.dimload.dimension.keys.DimensionLookups;
import dev.dimload.dimension.keys.LookupCheck;
import dev.dimload.dimension.keys.Repointing;
import dev.dimload.dimension.keys.TrackedDimension;
import dev.dimload.dimension.table.DimensionDdl;
import dev.dimload.dimension.table.DimensionJournal;
import dev.dimload.dimension.table.DimensionTable;
import dev.dimload.dimension.table.DimensionViews;
import dev.dimload.dimension.table.HistoryCheck;
import dev.dimload.dimension.table.VersionStore;
import dev.dimload.feed.DimensionFeed;
import dev.dimload.feed.file.Feeds;
import dev.dimload.history.Coverage;
import dev.dimload.history.MemberPlanner;
import dev.dimload.history.Observation;
import dev.dimload.history.Plan;
import dev.dimload.history.StoredMember;
import dev.dimload.history.Timeline;
import dev.dimload.history.Version;
import dev.dimload.ledger.FeedState;
import dev.dimload.ledger.FeedStates;
import dev.dimload.ledger.Journal;
import dev.dimload.ledger.KnownTables;
import dev.dimload.load.BatchWrites;
import dev.dimload.load.Branch;
import dev.dimload.load.Chunk;
import dev.dimload.load.ChunkReader;
import dev.dimload.load.ParallelMap;
import dev.dimload.load.RepeatedKeys;
import dev.dimload.load.RowTally;
import dev.dimload.load.TableLoad;
import dev.dimload.source.Header.ExpectedHeader;
import dev.dimload.source.LazyIterator;
import dev.dimload.warehouse.Catalog;
import dev.dimload.warehouse.SecondConnection;
import dev.dimload.warehouse.Session;
import dev.dimload.warehouse.TableDdl;
import java.time.Instant;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** A dimension's part in each step of the route. */
public final class DimensionLoad implements TableLoad<MemberRows, MemberLookup.Match, MemberChange> {
    private final Session session;
    private final DimensionTable dimension;
    private final boolean isScratch;
    private final Start start;
    private final ChunkReader reader;
    private final RowTally tally;
    private final RepeatedKeys repeatedKeys;
    private final FeedState.Shape shape;
    private final LoadTiming timing;
    private final DimensionJournal journal;
    private final DimensionParser parser;
    private final RepeatedKeySpool spool;
    private final Optional<Snapshot> snapshot;
    private final UnchangedRecorder unchanged;
    private final MemberPlanner planner;
    private final MemberLookup lookup;
    private final OutcomeCounter counter;
    private final DimensionWriter writer;

    /** The table as a pass finds it. {@code isUntouched} where the load has neither created nor altered it. */
    private record PreparedDimension(
            DimensionTable dimension, boolean isEmpty, boolean isUntouched, boolean isScratch) {}

    private DimensionLoad(
            Session session,
            Feeds feeds,
            PreparedDimension table,
            Start start,
            ChunkReader reader,
            RowTally tally,
            RepeatedKeys repeatedKeys) {
        this.session = session;
        this.dimension = table.dimension();
        this.isScratch = table.isScratch();
        this.start = start;
        this.reader = reader;
        this.tally = tally;
        this.repeatedKeys = repeatedKeys;
        this.shape =
                FeedChangeDetector.of(session, dimension, start, reader.rows().header());
        this.timing = LoadTiming.of(dimension.feed(), start, sealsHistory());
        this.journal = new DimensionJournal(session, dimension);

        Coverage coverage = FeedChangeDetector.coverage(shape);
        VersionStore versions = new VersionStore(session, dimension, note -> tally.note("%s", note));
        Journal entries = journal.journal();
        this.parser = new DimensionParser(
                session,
                dimension,
                timing,
                coverage,
                reader.rows(),
                entries::member,
                repeatedKeys,
                !table.isEmpty(),
                new LookupCheck(session, feeds, dimension, start.ticket()));
        this.spool = new RepeatedKeySpool(session, dimension, coverage, timing.arrival(), reader::place);
        this.snapshot = Optional.of(timing)
                .filter(LoadTiming::snapshot)
                .map(any -> new Snapshot(session, dimension, journal, timing, start, tally));
        this.unchanged = new UnchangedRecorder(dimension, timing);
        this.planner = new MemberPlanner(dimension.rules(), timing.highWaterMark(), unchanged::admits);
        // A table of the user's may have triggers, which would make a second connection see different rows.
        boolean mayLookAhead =
                !table.isEmpty() && table.isUntouched() && dimension.table().owned() && !parser.needsServer();
        DigestMatcher digests = table.isEmpty()
                ? null
                : new DigestMatcher(session, dimension, entries, coverage, timing, unchanged, reader::expectedRows);
        Supplier<Optional<SecondConnection>> second =
                () -> mayLookAhead ? SecondConnection.open(session, dimension.table()) : Optional.empty();
        this.lookup = new MemberLookup(planner, versions, journal, timing, digests, second);
        this.counter = new OutcomeCounter(dimension, tally, reader::place);
        Repointing repointing =
                isScratch ? Repointing.ofNoFacts(session, dimension) : new Repointing(session, dimension);
        this.writer = new DimensionWriter(
                dimension,
                versions,
                journal,
                repointing,
                new DimensionLookups(session, feeds, dimension),
                start.ticket());
    }

    /** For a dimension whose table is locked. If that is no longer the one that was loaded, the feed starts afresh. */
    public static LockedTable target(Session session, Feeds feeds, TrackedDimension tracked) {
        DimensionFeed feed = tracked.feed();
        return new LockedTable(tracked.carryOn(), headers(feed), (start, reader, tally, repeatedKeys) -> {
            DimensionLoad load = new DimensionLoad(
                    session,
                    feeds,
                    prepare(session, tracked, start.state(), tally),
                    start,
                    reader,
                    tally,
                    repeatedKeys);
            if (load.sealsHistory()) {
                tally.note(
                        "the feed's rules of history have changed, so the versions written until now are sealed; %s",
                        FeedChangeDetector.REPLAY_ADVICE.formatted(feed.name()));
            }
            return load;
        });
    }

    /** For the scratch table of a replay. */
    public static LockedTable ofScratch(
            Session session, Feeds feeds, DimensionTable scratch, Optional<FeedState> state) {
        return new LockedTable(state, headers(scratch.feed()), (start, reader, tally, repeatedKeys) -> {
            boolean empty = !scratch.table().hasRows(session);
            PreparedDimension table =
                    new PreparedDimension(empty ? scratch : DimensionDdl.index(session, scratch), empty, false, true);
            return new DimensionLoad(session, feeds, table, start, reader, tally, repeatedKeys);
        });
    }

    public static List<ExpectedHeader> headers(DimensionFeed feed) {
        String marker = feed.delete() == null ? null : feed.delete().header();
        Stream<String> extra = Stream.of(
                        feed.effective().header(), feed.effective().sequence(), marker)
                .filter(Objects::nonNull);
        return Stream.concat(feed.columns().stream().map(ExpectedHeader::of), extra.map(ExpectedHeader::of))
                .toList();
    }

    /** The file's members; then those whose key came more than once; then those that a snapshot does not list. */
    @Override
    public Iterator<Chunk<MemberRows>> chunks() {
        Iterator<Chunk<MemberRows>> ofFile = LazyIterator.mapping(parser.read(reader), parsed -> {
            spool.add(parsed.repeated());
            dimension.key().checkFolding(session, parsed::keys);
            return lookup.lookAhead(parsed.members(), reader.expectedRows());
        });
        return LazyIterator.chain(ofFile, this::chunksAfterFile);
    }

    private Iterator<Chunk<MemberRows>> chunksAfterFile() {
        if (repeatedKeys.needsSecondPass()) {
            return Collections.emptyIterator();
        }
        return snapshot.isEmpty()
                ? spool.chunks()
                : LazyIterator.chain(
                        spool.chunks(),
                        () -> snapshot.get().unlisted(repeatedKeys.met(), parser.shields(), parser.parts()));
    }

    @Override
    public List<MemberLookup.Match> lookUp(Chunk<MemberRows> chunk) {
        return lookup.find(chunk);
    }

    @Override
    public List<MemberChange> classify(Chunk<MemberRows> chunk, List<MemberLookup.Match> matches) {
        return ParallelMap.map(matches.size(), i -> plan(chunk.rows().get(i), matches.get(i)));
    }

    @Override
    public void count(MemberChange change) {
        counter.count(change);
        if (snapshot.isPresent()) {
            snapshot.get().count(change);
        }
        unchanged.add(change.plan().sighted(), change.number());
    }

    @Override
    public BatchWrites writes(Branch branch, List<MemberChange> changes) {
        return writer.writes(branch, changes);
    }

    @Override
    public void checkFile() {
        counter.checkFixed();
        snapshot.ifPresent(Snapshot::brake);
    }

    @Override
    public boolean putsOldValuesBack() {
        return writer.changedTable();
    }

    @Override
    public void finish() {
        DimensionTable indexed = DimensionDdl.index(session, dimension);
        if (!isScratch) {
            Consumer<String> notes = note -> tally.note("%s", note);
            long repointed = writer.finish(notes);
            if (repointed > 0) {
                tally.note("%,d stored %s re-pointed", repointed, repointed == 1 ? "fact was" : "facts were");
            }
            TrackedDimension.remember(session, indexed);
            DimensionViews.publish(session, indexed, notes);
            snapshot.flatMap(any -> PartlessMembers.of(session, indexed).warning())
                    .ifPresent(notes);
        }
        snapshot.ifPresent(Snapshot::store);
        unchanged.store(
                journal.sightings(), snapshot.filter(Snapshot::listsEveryone).isPresent());

        Instant snapshotTime = timing.snapshot() ? timing.fileTime() : null;
        FeedState own = FeedState.of(
                start.id(), shape, timing.epoch(), parser.latest(), snapshotTime, dimension.hasRows(session));
        new FeedStates(session, dimension.feed().name()).insert(own.after(start.state()));
    }

    @Override
    public void close() {
        lookup.close();
    }

    private MemberChange plan(MemberRows member, MemberLookup.Match match) {
        if (match instanceof MemberLookup.Same same) {
            return new MemberChange(member, List.of(), MemberPlanner.unchanged(same.sighted()), same.id(), false);
        }
        if (match instanceof MemberLookup.Recalled recalled) {
            StoredMember stored = recalled.member();
            List<Observation> rows = member.observations();
            Timeline.SnapshotTime snapshotTime =
                    snapshot.map(Snapshot::redating).orElse(null);
            Plan plan = planner.plan(rows, stored, recalled.sightings(), snapshotTime);
            long number = stored.numbers().isEmpty() ? Version.NO_ID : Collections.min(stored.numbers());
            return new MemberChange(member, stored.rows(), plan, number, !planner.isInOrder(rows, stored.rows()));
        }
        List<Version> versions = ((MemberLookup.Versions) match).rows();
        long number = versions.isEmpty() ? Version.NO_ID : versions.get(0).id();
        return new MemberChange(member, versions, planner.plan(member.first(), versions), number, false);
    }

    private boolean sealsHistory() {
        return start.state()
                .filter(state -> FeedChangeDetector.seals(state.shape(), dimension))
                .isPresent();
    }

    /** Creates or extends the table. History that dimload did not write is checked whole, once, before anything is built on it. */
    private static PreparedDimension prepare(
            Session session, TrackedDimension tracked, Optional<FeedState> state, RowTally tally) {
        DimensionTable dimension = tracked.table()
                .map(table -> DimensionDdl.extend(session, table))
                .orElseGet(() -> DimensionDdl.create(session, tracked.feed()));
        boolean empty = !dimension.table().hasRows(session);
        Catalog.checkUnaltered(session, dimension.table());
        if (!empty) {
            dimension = DimensionDdl.index(session, dimension);
            List<String> tableRules = FeedChangeDetector.tableRules(dimension);
            boolean foreignRows = state.isEmpty() && !dimension.table().owned();
            boolean sameHabits =
                    state.isPresent() && state.get().shape().rules().containsAll(tableRules);
            new HistoryCheck(session, dimension).refuseObstacles(foreignRows, !sameHabits);
            if (!dimension.key().isIndexed()) {
                tally.note("%s", dimension.key().indexAdvice());
            }
            TableDdl.retypeAdvice(dimension.table(), tracked.feed().columns())
                    .forEach(advice -> tally.note("%s", advice));
        }
        new KnownTables(session).insert(tracked.feed().name(), false, dimension.table());
        return new PreparedDimension(dimension, empty, tracked.table().equals(Optional.of(dimension)), false);
    }
}
