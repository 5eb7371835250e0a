package dev.dimload.dimension.load;

import static java.util.Objects.requireNonNull;

import dev.dimload.dimension.keys.Repointing;
import dev.dimload.dimension.keys.TrackedDimension;
import dev.dimload.dimension.table.DimensionDdl;
import dev.dimload.dimension.table.DimensionTable;
import dev.dimload.dimension.table.HistoryCheck;
import dev.dimload.feed.DimensionFeed;
import dev.dimload.ledger.FeedState;
import dev.dimload.ledger.FeedStates;
import dev.dimload.ledger.KnownTables;
import dev.dimload.load.ChunkReader;
import dev.dimload.load.KeyHashes;
import dev.dimload.load.Load;
import dev.dimload.load.Retyping;
import dev.dimload.load.TableLoad;
import dev.dimload.problem.Refusal;
import dev.dimload.source.ExpectedHeader;
import dev.dimload.source.Rows;
import dev.dimload.warehouse.LazyIterator;
import dev.dimload.warehouse.ServerValues;
import dev.dimload.warehouse.Session;
import dev.dimload.warehouse.Write;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The steps of the dimension route, for one load. */
public final class DimensionLoad implements TableLoad {
    private final Load load;
    private final Session session;
    private final DimensionFeed feed;
    private final LoadTiming timing;
    private final Optional<DimensionTable> found;
    private final KeyHashes repeatedKeys = new KeyHashes();
    private @Nullable Steps steps;

    private record Steps(
            Pass pass,
            DimensionParser parser,
            MemberLookup lookup,
            Classifier classifier,
            OutcomeCounter accounts,
            DimensionWriter batches,
            RepeatedKeySpool setAside,
            Repointing repointing,
            Optional<Snapshot> snapshot) {}

    /** Finds where the feed stands. The table must be locked. */
    public DimensionLoad(Load load, TrackedDimension tracked) {
        this.load = load;
        this.session = load.session();
        this.feed = (DimensionFeed) load.feed();
        this.found = tracked.table();
        this.timing = LoadTiming.of(load, feed, load.startFrom(tracked.carryOn()));
    }

    @Override
    public List<ExpectedHeader> wanted() {
        return DimensionParser.wanted(feed);
    }

    @Override
    public boolean needsPass() {
        load.checkRunning();
        return !load.isSkipped() && (steps == null || steps.parser().isSpoiled());
    }

    @Override
    public Iterator<Chunk> chunks(Rows rows, ChunkReader reading) {
        close();
        DimensionTable dimension = found.map(table -> DimensionDdl.extend(session, table))
                .orElseGet(() -> DimensionDdl.create(session, feed));
        boolean empty = !dimension.table().hasRows(session);
        if (!empty) {
            dimension = DimensionDdl.index(session, dimension);
            inspect(dimension);
        }
        new KnownTables(session).insert(feed.name(), false, dimension.table());
        Pass pass = Pass.over(rows, load, dimension, timing, empty);
        boolean digests = !empty && dimension.system().surrogate().isPresent();
        ServerValues fromServer = new ServerValues(
                session,
                dimension.slots().subList(0, dimension.rules().observedWidth()),
                pass.coverage().absent());
        DimensionParser parser = new DimensionParser(
                dimension,
                timing,
                rows,
                fromServer,
                pass.memory().journal()::member,
                repeatedKeys,
                pass.coverage(),
                digests);
        // A table of the user's may have triggers, which would make the two connections see different rows.
        boolean plain =
                !empty && dimension.table().owned() && found.equals(Optional.of(dimension)) && !fromServer.areNeeded();
        Repointing repointing = new Repointing(session, dimension);
        steps = new Steps(
                pass,
                parser,
                new MemberLookup(pass, reading, plain),
                new Classifier(pass),
                new OutcomeCounter(pass),
                new DimensionWriter(pass, repointing),
                new RepeatedKeySpool(pass),
                repointing,
                timing.snapshot() ? Optional.of(new Snapshot(pass, parser)) : Optional.empty());
        // The parsing thread cannot use the load's connection.
        Iterator<Chunk> chunks = fromServer.areNeeded()
                ? LazyIterator.mapping(reading.chunks(cells -> cells), parser::parse)
                : reading.chunks(parser::parse);
        MemberLookup lookup = steps.lookup();
        return load.whileRunning(new LazyIterator<>(
                () -> chunks.hasNext() ? Optional.of(lookup.lookAhead(chunks.next())) : Optional.empty()));
    }

    public Iterator<Chunk> repeatedKeys() {
        return load.whileRunning(steps().setAside().chunks());
    }

    public Iterator<Chunk> unlistedMembers() {
        load.checkRunning();
        load.tally().balance();
        return load.whileRunning(steps().snapshot().map(Snapshot::unlisted).orElse(Collections.emptyIterator()));
    }

    public Matches lookUp(Chunk chunk) {
        Steps now = steps();
        now.setAside().add(chunk.repeated());
        now.pass()
                .dimension()
                .key()
                .checkFolding(
                        session,
                        () -> chunk.members().stream()
                                .map(member -> member.first().values()));
        return now.lookup().find(chunk);
    }

    public List<Group> classify(Chunk chunk, Matches matches) {
        return steps().classifier().classify(chunk, matches);
    }

    public void count(Group group) {
        steps().accounts().insert(group);
    }

    /** Adds the group to its branch's batch, and gives the statements if that is now full. */
    public List<Write> aggregate(Group group) {
        return steps().batches().add(group);
    }

    /** Once the file has passed every check: a group for each branch that flushes what is left in its batch. */
    public List<Group> lastGroups() {
        load.checkRunning();
        steps().accounts().checkFixed();
        steps().snapshot().ifPresent(Snapshot::brake);
        return steps().batches().lastGroups();
    }

    public void finish() {
        Steps done = steps();
        Pass pass = done.pass();
        load.tally().balance();
        if (load.isTrial()) {
            load.endTrial(done.batches().changedTable());
            return;
        }
        DimensionTable indexed = DimensionDdl.index(session, pass.dimension());
        long repointed = done.repointing().afterLoad(load.id());
        TrackedDimension.remember(session, indexed);
        if (repointed > 0) {
            load.note("%,d stored %s re-pointed", repointed, repointed == 1 ? "fact was" : "facts were");
        }
        pass.memory().created().insert(done.batches().created());
        pass.seen()
                .store(
                        pass.memory().sightings(),
                        done.snapshot().filter(Snapshot::listsEveryone).isPresent());
        Optional<FeedState> before = load.state();
        Instant snapshot = timing.snapshot() ? timing.fileTime() : null;
        Instant latest = done.parser().latest();
        new FeedStates(session, feed.name())
                .insert(new FeedState(
                        load.id(),
                        pass.shape(),
                        pass.epoch(),
                        FeedState.later(
                                before.map(FeedState::highWaterMark).orElse(null), FeedState.later(latest, snapshot)),
                        FeedState.later(before.map(FeedState::since).orElse(null), latest),
                        FeedState.later(before.map(FeedState::lastSnapshot).orElse(null), snapshot),
                        pass.dimension().hasRows(session)));
    }

    @Override
    public void close() {
        if (steps != null) {
            steps.lookup().close();
        }
    }

    /** History that dimload did not write is checked whole, once, before anything is built on it. */
    private void inspect(DimensionTable dimension) {
        HistoryCheck check = new HistoryCheck(session, dimension);
        List<String> obstacles = new ArrayList<>();
        if (load.state().isEmpty() && !dimension.table().owned()) {
            obstacles.addAll(check.obstacles());
        }
        if (load.state()
                .filter(state -> state.shape().rules().containsAll(FeedChangeDetector.tableRules(dimension)))
                .isEmpty()) {
            obstacles.addAll(check.mismatches());
        }
        if (!obstacles.isEmpty()) {
            throw new Refusal(obstacles.get(0) + " (dimload check lists all such rows)");
        }
        if (!dimension.key().isIndexed()) {
            load.note("%s", dimension.key().indexAdvice());
        }
        Retyping.notes(dimension.table(), feed.columns()).forEach(note -> load.note("%s", note));
    }

    private Steps steps() {
        return requireNonNull(steps);
    }
}
