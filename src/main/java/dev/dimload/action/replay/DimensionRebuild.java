package dev.dimload.action.replay;

import dev.dimload.dimension.keys.TrackedDimension;
import dev.dimload.dimension.load.DimensionLoad;
import dev.dimload.dimension.load.MemberBatches;
import dev.dimload.dimension.table.DimensionBinder;
import dev.dimload.dimension.table.DimensionDdl;
import dev.dimload.dimension.table.DimensionJournal;
import dev.dimload.dimension.table.DimensionTable;
import dev.dimload.dimension.table.DimensionViews;
import dev.dimload.dimension.table.HistoryCheck;
import dev.dimload.dimension.table.VersionStore;
import dev.dimload.fact.StarSchema;
import dev.dimload.feed.DimensionFeed;
import dev.dimload.feed.RowFeed;
import dev.dimload.feed.SystemColumns;
import dev.dimload.feed.file.Feeds;
import dev.dimload.history.Attribute;
import dev.dimload.history.Edit;
import dev.dimload.history.Field;
import dev.dimload.history.Version;
import dev.dimload.ledger.FeedState;
import dev.dimload.ledger.FeedStates;
import dev.dimload.ledger.Inputs;
import dev.dimload.ledger.IssuedKeys;
import dev.dimload.ledger.Journal;
import dev.dimload.ledger.KnownTables;
import dev.dimload.ledger.ScratchTables;
import dev.dimload.load.TableLoad;
import dev.dimload.warehouse.Catalog;
import dev.dimload.warehouse.Locks;
import dev.dimload.warehouse.Session;
import dev.dimload.warehouse.Table;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;

/** Rewinds a dimension into a scratch table, by its journal, and hands that to a {@link DimensionMerge} once it is loaded. */
final class DimensionRebuild implements Rebuild {

    private final Session session;
    private final Feeds feeds;
    private final Replay.Options options;
    private final Differences differences;
    private final boolean lostItsRows;
    private final boolean isAsCommitted;
    private final DimensionTable live;
    private final DimensionTable wide;
    private final Table scratch;
    private final HandEdits handEdits;
    private final UnloadedCells unloaded;
    private final FormerColumns former;
    private final UndatedRepointing undated;
    private long firstLoad;
    private boolean comesBackAsItWas;
    private long highestLost;

    DimensionRebuild(
            Session session, Feeds feeds, DimensionFeed feed, Replay.Options options, Differences differences) {
        this.session = session;
        this.options = options;
        this.differences = differences;
        this.feeds = feeds;
        feed.checkNothingToDo();
        StarSchema star = new StarSchema(session, feeds);
        TrackedDimension tracked = star.lockDimension(feed);
        star.followFacts(feed);
        this.lostItsRows = tracked.hasLostItsRows();
        tracked.checkFeed();
        this.live = DimensionDdl.index(session, tracked.table().orElseGet(() -> DimensionDdl.create(session, feed)));
        this.isAsCommitted = !lostItsRows && tracked.table().equals(Optional.of(live));
        Locks.keepWritersOut(session, live.table());
        this.wide = DimensionBinder.withFormerColumns(session, live);
        DerivedCells derived = new DerivedCells(session, wide);
        this.former = new FormerColumns(session, live, wide, derived);
        this.unloaded = new UnloadedCells(session, live, wide, derived);
        this.undated = new UndatedRepointing(session, feeds, wide);
        this.handEdits = new HandEdits(loadedFields());
        this.scratch = ScratchTables.create(
                session,
                live.table(),
                live.writtenColumns().stream()
                        .filter(column -> !live.system().surrogate().equals(Optional.of(column)))
                        .toList());
    }

    @Override
    public boolean hasLostItsRows() {
        return lostItsRows;
    }

    @Override
    public void rewind(List<FeedState> loads, boolean all) {
        String stored = live.sql("select {id} from {table} t");
        IssuedKeys issued = new IssuedKeys(session, live.feed().name());
        highestLost = issued.findLost(stored);
        if (lostItsRows
                && !loads.stream().allMatch(state -> state.hasKey(live.feed().key()))) {
            issued.forgetMembers();
        }

        VersionStore to = new VersionStore(session, inScratch(wide.feed()), note -> {});
        DimensionJournal journal = new DimensionJournal(session, wide);
        firstLoad = Rebuild.firstOf(loads);
        comesBackAsItWas = lostItsRows
                && loads.stream()
                        .noneMatch(state -> new Inputs(session).of(state.load()).hadOtherRulesThan(live.feed()));
        MemberRewinder rewinder = new MemberRewinder(wide.rules(), journal, options.without());

        new MemberBatches(session, wide, isAsCommitted).forEach((batch, rows) -> {
            // The earlier loads tell whose the values are that the later ones may overwrite.
            Iterator<List<Journal.Line>> lines =
                    journal.journal().recallSince(batch, all ? firstLoad : 0).iterator();
            List<Version> before = new ArrayList<>();
            rows.forEach(member -> before.addAll(rewind(member, lines.next(), rewinder, journal.journal())));
            to.apply(before.stream().map(row -> new Edit(null, row)));
            undated.note(rows);
            former.flush();
            unloaded.flush();
        });

        // New columns go into the scratch table only, since adding them to the real one would keep its readers waiting.
        DimensionTable extended = DimensionDdl.extend(session, inScratch(live.feed()));
        if (!loads.isEmpty()) {
            DimensionDdl.currentValuesAfter(extended, loads.get(0))
                    .forEach(attribute -> DimensionDdl.fillCurrent(session, extended, attribute));
        }
        if (!scratch.owned()) {
            session.update(extended.key().createIndex());
            extended.system()
                    .surrogate()
                    .ifPresent(id -> session.update(extended.sql("create index on {table} ({surrogate})")));
        }
    }

    @Override
    public TableLoad.LockedTable scratch(RowFeed feed, long load, Optional<FeedState> state) {
        return DimensionLoad.ofScratch(session, feeds, inScratch((DimensionFeed) feed), state);
    }

    @Override
    public void merge() {
        DimensionTable rebuilt = DimensionDdl.index(session, inScratch(live.feed()));
        if (rebuilt.rules().key().hasSpellings()) {
            // These placeholders were only there to give their spelling to a member that did not come.
            session.update(rebuilt.sql("delete from {table} t where {isInferred}"));
        }
        DimensionTable extended = DimensionDdl.extend(session, live);
        MemberBatches stored = new MemberBatches(session, extended, isAsCommitted && extended.equals(live));
        DimensionMerge merge = new DimensionMerge(session, feeds, stored, unloaded, options, differences);
        new KnownTables(session).insert(live.feed().name(), false, extended.table());
        merge.run(rebuilt, firstLoad, handEdits, highestLost, lostItsRows);
        ScratchTables.drop(session, scratch);
        if (options.without() == null) {
            new HistoryCheck(session, extended).wrongEnds().stream().findFirst().ifPresent(differences::note);
            new StandInValues(session, extended, differences).fill();
        }
        FormerColumns.forgetRemoved(session, extended);
        TrackedDimension.remember(session, extended);
        DimensionViews.publish(session, extended, differences::note);
        if (undated.hasFacts()) {
            // A table that comes back under its old rules has its old keys, and no fact needs to move.
            boolean isUnguarded = options.force() || comesBackAsItWas;
            differences.repointed(
                    undated.finish(TakenVersions.ofAll(session, extended), isUnguarded ? Long.MAX_VALUE : 0));
        }
    }

    /** A member's rows before the loads from {@code firstLoad} on. */
    private List<Version> rewind(
            List<Version> stored, List<Journal.Line> lines, MemberRewinder rewinder, Journal journal) {
        MemberRewinder.Past past = rewinder.rewind(stored, lines, load -> load >= firstLoad);
        if (past.edited()) {
            handEdits.noteEdited(journal.member(stored.get(0).values()));
        } else if (!past.verifiable()) {
            handEdits.noteUnverifiable(journal.member(stored.get(0).values()));
        } else {
            former.note(stored, past.loaded());
        }
        if (!options.force()) {
            unloaded.note(stored, past, rewinder.rewind(past.rows(), lines, load -> load < firstLoad));
        }
        return past.rows();
    }

    /** Of today's columns, those that the files have given values so far. */
    private List<Field> loadedFields() {
        Optional<FeedState.Shape> shape =
                new FeedStates(session, live.feed().name()).latest().map(FeedState::shape);
        return live.rules().attributes().stream()
                .map(Attribute::field)
                .filter(field -> shape.filter(latest -> latest.columns().contains(field.name())
                                && !latest.pending().contains(field.name()))
                        .isPresent())
                .toList();
    }

    /** The scratch table has no sequence to know the surrogate key by. */
    private DimensionTable inScratch(DimensionFeed feed) {
        SystemColumns system = live.system()
                .surrogate()
                .map(id -> feed.system().with(SystemColumns.Role.SURROGATE, id.name()))
                .orElse(feed.system());
        return DimensionBinder.of(session, feed.with(feed.columns(), system), Catalog.reread(session, scratch));
    }
}
