package dev.dimload.fact;

import static dev.dimload.load.BatchWrites.Statement.INSERT_ROWS;
import static dev.dimload.load.BatchWrites.Statement.JOURNAL;
import static dev.dimload.load.BatchWrites.Statement.OVERWRITE_VALUES;
import static java.util.Objects.requireNonNull;

import dev.dimload.action.replay.Differences.Change;
import dev.dimload.dimension.keys.DimensionKeyResolver;
import dev.dimload.dimension.keys.OpenLookup;
import dev.dimload.feed.FactFeed;
import dev.dimload.feed.file.Feeds;
import dev.dimload.history.Key;
import dev.dimload.history.Outcome;
import dev.dimload.history.Values;
import dev.dimload.ledger.FactBlocks;
import dev.dimload.ledger.FactBlocks.Effect;
import dev.dimload.ledger.FeedState;
import dev.dimload.ledger.FeedStates;
import dev.dimload.ledger.Ledger;
import dev.dimload.load.BatchWrites;
import dev.dimload.load.BatchWrites.ConstraintRowLocator;
import dev.dimload.load.BatchWrites.ConstraintRowLocator.BatchRow;
import dev.dimload.load.Branch;
import dev.dimload.load.Chunk;
import dev.dimload.load.ChunkReader;
import dev.dimload.load.Rejection;
import dev.dimload.load.RepeatedKeys;
import dev.dimload.load.RowTally;
import dev.dimload.load.TableLoad;
import dev.dimload.problem.Refusal;
import dev.dimload.source.LazyIterator;
import dev.dimload.warehouse.Catalog;
import dev.dimload.warehouse.Comments;
import dev.dimload.warehouse.Session;
import dev.dimload.warehouse.TableColumn;
import dev.dimload.warehouse.TableDdl;
import dev.dimload.warehouse.TableWriter;
import dev.dimload.warehouse.Write;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.PrimitiveIterator;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A fact table's part in each step of the route. */
public final class FactLoad implements TableLoad<Fact, Fact, FactLoad.FactChange> {
    /** A fact with its surrogate keys and any stored row, and its branch. */
    record FactChange(Fact fact, Branch branch, boolean needsWriting) implements Change {}

    private final Session session;
    private final FactFeed feed;
    private final FactTable facts;
    private final Key key;
    private final Start start;
    private final ChunkReader reader;
    private final RowTally tally;
    private final RepeatedKeys repeatedKeys;
    private final FactLookups lookups;
    private final FactParser parser;
    private final FactBlocks blocks;
    private final Optional<LaterFacts> later;
    private final StoredFacts stored;
    private final boolean keepsUnchanged;
    private final boolean looksUpDimensions;
    private @Nullable Instant latest;
    private long replaced;

    /** The table as a pass finds it, and what its lookups read. */
    private record PreparedFacts(FactTable facts, boolean isEmpty, FactLookups lookups) {}

    private FactLoad(
            Session session,
            Feeds feeds,
            PreparedFacts table,
            Start start,
            ChunkReader reader,
            RowTally tally,
            RepeatedKeys repeatedKeys) {
        this.session = session;
        this.facts = table.facts();
        this.feed = facts.feed();
        this.key = facts.key();
        this.start = start;
        this.reader = reader;
        this.tally = tally;
        this.repeatedKeys = repeatedKeys;
        this.lookups = table.lookups();
        this.parser = new FactParser(facts, lookups.targets(), reader.rows());
        this.blocks = new FactBlocks(session, facts.table());
        this.later = LaterFacts.read(session, facts, feeds, blocks, start.effective());
        this.stored = table.isEmpty()
                ? StoredFacts.LEFT_ALONE
                : switch (feed.mode()) {
                    case KEY -> new KeyedFacts(session, facts, parser::carries, lookups, reader::place);
                    case REPLACE_SLICES -> new ReplacedFacts(session, facts, blocks, start.id());
                    case REPLACE_ALL ->
                        later.isPresent()
                                ? StoredFacts.LEFT_ALONE
                                : new ReplacedFacts(session, facts, blocks, start.id());
                    case APPEND -> StoredFacts.LEFT_ALONE;
                };
        // Neither a late file nor a repaired one may overwrite what this one confirms.
        this.keepsUnchanged = feed.mode() == FactFeed.LoadMode.KEY
                && (start.effective().isGiven() || new Ledger(session).awaitsRepair(feed.name()));
        this.looksUpDimensions = lookups.targets().stream().anyMatch(DimensionKeyResolver.class::isInstance);
    }

    /** For facts whose table and dimensions are locked. If the table is no longer the one that was loaded, the feed starts afresh. */
    static LockedTable target(Session session, TrackedFacts tracked, Feeds feeds) {
        FactFeed feed = tracked.feed();
        return target(
                session,
                feeds,
                feed,
                tracked.carryOn(),
                () -> FactTable.prepare(session, feed, tracked.table()),
                UndatedChoice.NEWEST);
    }

    /** The same for any table, such as the scratch table of a replay. */
    public static LockedTable target(
            Session session,
            Feeds feeds,
            FactFeed feed,
            Optional<FeedState> state,
            Supplier<FactTable> table,
            UndatedChoice undated) {
        return new LockedTable(state, FactParser.headers(feed), (start, reader, tally, repeatedKeys) -> {
            FactTable facts = table.get();
            boolean empty = !facts.table().hasRows(session);
            Catalog.checkUnaltered(session, facts.table());
            facts = empty ? facts : facts.index(session);
            if (!empty && !facts.identity().isIndexed()) {
                tally.note("%s", facts.identity().indexAdvice());
            }
            TableDdl.retypeAdvice(facts.table(), feed.columns()).forEach(advice -> tally.note("%s", advice));
            List<OpenLookup> open =
                    OpenLookup.of(session, feeds, feed, feed.lookups(), start.ticket(), note -> tally.note("%s", note));
            FactLookups lookups = new FactLookups(open, facts::show, undated);
            return new FactLoad(
                    session, feeds, new PreparedFacts(facts, empty, lookups), start, reader, tally, repeatedKeys);
        });
    }

    /** With their surrogate keys. Placeholders are added here, and only for the facts that are kept, so that the lookup only reads. */
    @Override
    public Iterator<Chunk<Fact>> chunks() {
        return LazyIterator.mapping(reader.chunks(parser::parse), chunk -> {
            parser.complete(session, chunk.rows());
            lookups.targets().forEach(target -> target.expect(reader.expectedRows()));
            lookups.resolve(chunk);
            if (!feed.hasLookupInIdentity()) {
                leaveOutDuplicates(chunk);
            }
            lookups.addStandIns(chunk.rows());
            if (feed.hasLookupInIdentity()) {
                leaveOutDuplicates(chunk);
            }
            return repeatedKeys.needsSecondPass() ? new Chunk<>() : chunk;
        });
    }

    @Override
    public List<Fact> lookUp(Chunk<Fact> chunk) {
        stored.match(chunk.rows());
        return chunk.rows();
    }

    @Override
    public List<FactChange> classify(Chunk<Fact> chunk, List<Fact> matched) {
        return matched.stream()
                .map(fact -> {
                    TableWriter.Update update = fact.update();
                    Branch branch = update == null
                            ? Branch.NEW
                            : Arrays.equals(update.before(), update.after()) ? Branch.UNCHANGED : Branch.TYPE_1;
                    return new FactChange(
                            fact, branch, branch != Branch.UNCHANGED || keepsUnchanged || takesNewestVersion(fact));
                })
                .toList();
    }

    @Override
    public void count(FactChange change) {
        Fact fact = change.fact();
        Outcome outcome = change.branch() == Branch.NEW
                ? Outcome.NEW
                : change.branch() == Branch.TYPE_1 ? Outcome.TYPE1 : Outcome.UNCHANGED;
        latest = FeedState.later(latest, fact.time());
        lookups.count(fact);
        if (tally.count(outcome)) {
            tally.describe(outcome, fact.line(), facts.show(fact), facts.differences(fact));
        }
    }

    @Override
    public BatchWrites writes(Branch branch, List<FactChange> changes) {
        List<Fact> batch = changes.stream().map(FactChange::fact).toList();
        List<TableColumn> columns = facts.columns();
        List<@Nullable String[]> rows = batch.stream().map(Fact::cells).toList();
        TableWriter writer = new TableWriter(facts.address(), columns);
        BatchWrites writes = new BatchWrites(new ConstraintRowLocator(
                TableColumn.names(columns), () -> batch.stream().map(this::batchRow)));
        if (branch == Branch.NEW) {
            replaced += stored.makeRoom(batch);
            writes.add(INSERT_ROWS, writer.insert(rows));
            writes.add(JOURNAL, blocks.keep(start.id(), Effect.ADDED, columns, rows));
        } else if (branch == Branch.TYPE_1) {
            List<TableWriter.Update> updates =
                    batch.stream().map(fact -> requireNonNull(fact.update())).toList();
            List<@Nullable String[]> before =
                    updates.stream().map(TableWriter.Update::before).toList();
            writes.add(OVERWRITE_VALUES, writer.update(updates).orElseThrow());
            writes.add(JOURNAL, blocks.keep(start.id(), Effect.UPDATED, columns, before));
            writes.add(JOURNAL, blocks.keep(start.id(), Effect.WRITTEN, columns, rows));
        } else {
            writes.add(JOURNAL, confirm(batch));
        }
        return writes;
    }

    @Override
    public void checkFile() {
        if (feed.mode() == FactFeed.LoadMode.REPLACE_ALL && tally.of(Outcome.NEW) == 0 && later.isEmpty()) {
            if (!start.force()) {
                throw new Refusal(
                        "it has no rows, so replace: all would empty the table; if that is meant, load it with --force");
            }
            replaced += stored.makeRoom(List.of());
        }
    }

    @Override
    public boolean putsOldValuesBack() {
        return outOfTurn().putsOldValuesBack();
    }

    @Override
    public void finish() {
        outOfTurn().checkRepaired();
        facts.index(session);
        lookups.finish(tally);
        Comments.write(session, facts.table(), feed, note -> tally.note("%s", note));
        if (replaced > 0) {
            tally.note("%,d stored rows were replaced", replaced);
        }
        feed.dimensions().forEach(dimension -> facts.link(session, dimension, latest));

        List<TableColumn> keyColumns =
                feed.mode() == FactFeed.LoadMode.KEY ? facts.identity().columns() : List.of();
        FeedState.Shape shape = FeedState.Shape.ofFacts(
                TableColumn.names(keyColumns), TableColumn.names(facts.columns()), start.laterColumns());
        FeedState own = FeedState.of(
                start.id(), shape, start.id(), latest, null, facts.table().hasRows(session));
        new FeedStates(session, feed.name()).insert(own.after(start.state()));
    }

    /** With the versions that facts with no time have, since undo must give those back if no earlier load brought them. */
    private Write confirm(List<Fact> batch) {
        List<TableColumn> kept = new ArrayList<>(facts.identity().columns());
        if (batch.stream().anyMatch(this::takesNewestVersion)) {
            Stream.concat(
                            facts.time().stream(),
                            facts.columns().stream().skip(feed.columns().size()))
                    .filter(column -> !kept.contains(column))
                    .toList()
                    .forEach(kept::add);
        }
        int[] places = kept.stream().mapToInt(facts.columns()::indexOf).toArray();
        List<@Nullable String[]> rows = batch.stream()
                .<@Nullable String[]>map(fact -> Arrays.stream(places)
                        .mapToObj(place -> fact.cells()[place])
                        .toArray(String[]::new))
                .toList();
        return blocks.keep(start.id(), Effect.CONFIRMED, kept, rows);
    }

    /** The version of a fact with no time goes by the last load that brought it, should its dimension be repaired. */
    private boolean takesNewestVersion(Fact fact) {
        return looksUpDimensions && fact.time() == null;
    }

    /** Those whose key comes again further down, and those that a later-dated file has written. */
    private void leaveOutDuplicates(Chunk<Fact> chunk) {
        if (feed.mode() == FactFeed.LoadMode.KEY) {
            List<Fact> rows = chunk.rows();
            List<Values> values = rows.stream()
                    .map(feed.hasLookupInIdentity() ? lookups::steadyCells : Fact::values)
                    .toList();
            long[] lastLines = repeatedKeys.meet(
                    values.stream().mapToLong(key.hasher(0)).toArray(),
                    i -> key.hash(values.get(i), 1),
                    i -> rows.get(i).line());
            PrimitiveIterator.OfLong lastLine = Arrays.stream(lastLines).iterator();
            chunk.leaveOut(fact -> {
                long last = lastLine.nextLong();
                return fact.line() < last
                        ? Rejection.duplicate(feed.settings(), facts.show(fact), fact.line(), last, reader::place)
                        : null;
            });
        }
        later.ifPresent(files -> files.leaveOut(chunk));
    }

    private BatchRow batchRow(Fact fact) {
        return new BatchRow(fact.line(), facts.show(fact), fact.values());
    }

    private OutOfTurnCheck outOfTurn() {
        return new OutOfTurnCheck(session, start, tally, facts, blocks);
    }
}
