package dev.dimload.fact;

import static java.util.Objects.requireNonNull;

import dev.dimload.feed.FactFeed;
import dev.dimload.feed.file.Feeds;
import dev.dimload.history.Outcome;
import dev.dimload.ledger.EffectiveTime;
import dev.dimload.ledger.FactBlocks;
import dev.dimload.ledger.FeedState;
import dev.dimload.ledger.FeedStates;
import dev.dimload.load.ChunkReader;
import dev.dimload.load.Load;
import dev.dimload.load.Retyping;
import dev.dimload.load.TableLoad;
import dev.dimload.problem.Refusal;
import dev.dimload.source.ExpectedHeader;
import dev.dimload.source.Rows;
import dev.dimload.warehouse.Session;
import dev.dimload.warehouse.Table;
import dev.dimload.warehouse.TableColumn;
import dev.dimload.warehouse.Write;
import java.time.Instant;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The steps of the fact route, for one load. */
public final class FactLoad implements TableLoad {
    private final Load load;
    private final Session session;
    private final FactFeed feed;
    private final Feeds feeds;
    private final Optional<Table> found;
    private final EffectiveTime effective;
    private final RepeatedFacts repeated;
    private @Nullable Steps steps;

    /** {@code stored} is missing where the table was empty, or a later file has replaced all of it. */
    private record Steps(
            FactTable facts,
            FactParser parser,
            FactBlocks blocks,
            FactLookups lookups,
            Optional<LaterFacts> later,
            Optional<StoredFacts> stored,
            FactBatches batches) {}

    /** Locks the dimensions and the table, and finds where the feed stands. */
    public FactLoad(Load load, Feeds feeds) {
        this.load = load;
        this.session = load.session();
        this.feed = (FactFeed) load.feed();
        this.feeds = feeds;
        this.repeated = new RepeatedFacts(load);
        TrackedFacts tracked = new StarSchema(session, feeds)
                .forLoad(feed, load.delivery().options().force());
        this.found = tracked.table();
        this.effective = load.startFrom(tracked.carryOn());
    }

    @Override
    public List<ExpectedHeader> wanted() {
        return FactParser.wanted(feed);
    }

    @Override
    public boolean needsPass() {
        load.checkRunning();
        return !load.isSkipped() && (steps == null || repeated.isSpoiled());
    }

    @Override
    public Iterator<FactChunk> chunks(Rows rows, ChunkReader reading) {
        repeated.beginPass();
        FactTable prepared = FactTable.prepare(session, feed, found);
        boolean empty = !prepared.table().hasRows(session);
        FactTable facts = empty ? prepared : prepared.index(session);
        if (!empty && !facts.identity().isIndexed()) {
            load.note("%s", facts.identity().indexAdvice());
        }
        Retyping.notes(facts.table(), feed.columns()).forEach(note -> load.note("%s", note));
        FactBlocks blocks = new FactBlocks(session, facts.table());
        FactLookups lookups = new FactLookups(load, feeds, facts::show);
        FactParser parser = new FactParser(facts, lookups.targets(), rows);
        Optional<LaterFacts> later = LaterFacts.read(session, facts, feeds, blocks, effective);
        boolean superseded = later.isPresent() && feed.mode() == FactFeed.Mode.REPLACE_ALL;
        steps = new Steps(
                facts,
                parser,
                blocks,
                lookups,
                later,
                empty || superseded
                        ? Optional.empty()
                        : Optional.of(new StoredFacts(load, facts, blocks, parser::carries)),
                new FactBatches(load, facts, blocks, effective.isGiven()));
        return reading.chunks(parser::parse);
    }

    /** Looks up the chunk's surrogate keys, and its stored rows. */
    public FactChunk lookUp(FactChunk chunk) {
        Steps now = steps();

        now.parser().complete(session, chunk.facts());
        now.lookups().resolve(chunk);
        if (!feed.hasLookupInIdentity()) {
            siftDuplicates(chunk);
        }
        now.lookups().addStandIns(chunk);
        if (feed.hasLookupInIdentity()) {
            siftDuplicates(chunk);
        }
        if (repeated.isSpoiled()) {
            return new FactChunk();
        }
        now.lookups().count(chunk);
        now.stored().ifPresent(stored -> stored.meet(chunk.facts()));
        if (now.stored().filter(StoredFacts::keepsTime).isPresent()) {
            now.lookups().takeVersions(chunk);
        }
        return chunk;
    }

    public void count(FactGroup group) {
        steps().batches().count(group);
    }

    /** Adds the group to its branch's batch, and gives the statements if that is now full. */
    public List<Write> aggregate(FactGroup group) {
        return steps().batches().add(group);
    }

    /** Once the file has passed every check: a group for each branch that flushes what is left in its batch. */
    public List<FactGroup> lastGroups() {
        load.tally().balance();
        if (feed.mode() == FactFeed.Mode.REPLACE_ALL
                && load.tally().of(Outcome.NEW) == 0
                && steps().later().isEmpty()
                && !load.delivery().options().force()) {
            throw new Refusal(
                    "it has no rows, so replace: all would empty the table; if that is meant, load it with --force");
        }
        return steps().batches().lastGroups();
    }

    public void finish() {
        Steps done = steps();
        FactTable facts = done.facts();
        OutOfTurnCheck overwrites = new OutOfTurnCheck(load, facts, done.blocks());
        if (load.isTrial()) {
            load.endTrial(overwrites.putsOldValuesBack());
            return;
        }
        overwrites.checkRepaired(effective);
        facts.index(session);
        done.lookups().finish(load);
        done.stored()
                .filter(stored -> stored.replaced() > 0)
                .ifPresent(stored -> load.note("%,d stored rows were replaced", stored.replaced()));
        feed.dimensions()
                .forEach(dimension ->
                        facts.link(session, dimension, done.batches().latest()));
        Instant since = FeedState.later(
                load.state().map(FeedState::since).orElse(null), done.batches().latest());
        List<String> key = feed.mode() == FactFeed.Mode.KEY
                ? facts.identity().columns().stream().map(TableColumn::name).toList()
                : List.of();
        FeedState.Shape shape = new FeedState.Shape(
                key,
                facts.columns().stream().map(TableColumn::name).toList(),
                List.of(),
                List.of(),
                List.of(),
                List.of());
        new FeedStates(session, feed.name())
                .insert(new FeedState(
                        load.id(),
                        shape,
                        load.id(),
                        since,
                        since,
                        null,
                        facts.table().hasRows(session)));
    }

    private void siftDuplicates(FactChunk chunk) {
        if (feed.mode() == FactFeed.Mode.KEY) {
            repeated.sift(chunk, steps().facts().key());
        }
        steps().later().ifPresent(later -> later.sift(chunk));
    }

    private Steps steps() {
        return requireNonNull(steps);
    }
}
