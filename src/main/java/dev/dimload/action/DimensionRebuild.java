package dev.dimload.action;

import static java.util.stream.Collectors.toSet;

import com.carrotsearch.hppc.LongHashSet;
import dev.dimload.dimension.keys.TrackedDimension;
import dev.dimload.dimension.load.DimensionLoad;
import dev.dimload.dimension.table.DimensionBinder;
import dev.dimload.dimension.table.DimensionDdl;
import dev.dimload.dimension.table.DimensionJournal;
import dev.dimload.dimension.table.DimensionTable;
import dev.dimload.dimension.table.VersionStore;
import dev.dimload.fact.StarSchema;
import dev.dimload.feed.DimensionFeed;
import dev.dimload.feed.RowFeed;
import dev.dimload.feed.SystemColumns;
import dev.dimload.feed.file.Feeds;
import dev.dimload.history.Edit;
import dev.dimload.history.JournalEntry;
import dev.dimload.history.Values;
import dev.dimload.history.Version;
import dev.dimload.ledger.CreatedKeys;
import dev.dimload.ledger.EarlierLoads;
import dev.dimload.ledger.FeedState;
import dev.dimload.ledger.IssuedKeys;
import dev.dimload.ledger.Journal;
import dev.dimload.ledger.ScratchTables;
import dev.dimload.load.TableLoad;
import dev.dimload.source.LazyIterator;
import dev.dimload.warehouse.Catalog;
import dev.dimload.warehouse.Locks;
import dev.dimload.warehouse.Results;
import dev.dimload.warehouse.Session;
import dev.dimload.warehouse.Table;
import dev.dimload.warehouse.TableColumn;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.LongFunction;
import java.util.stream.Stream;

/** Rewinds a dimension into a scratch table, by its journal, and hands that to a {@link DimensionMerge} once it is loaded. */
final class DimensionRebuild implements Rebuild {
    /** Fewer than a chunk, since each comes with all its versions and its whole journal. */
    static final int MEMBERS_A_BATCH = 2500;

    private final Session session;
    private final boolean force;
    private final Differences differences;
    private final boolean lostItsRows;
    private final DimensionTable live;
    private final DimensionTable wide;
    private final Table scratch;
    private final LongHashSet editedByHand = new LongHashSet();
    private long highestLost;

    DimensionRebuild(Session session, Feeds feeds, DimensionFeed feed, boolean force, Differences differences) {
        this.session = session;
        this.force = force;
        this.differences = differences;
        Locks.writeDimension(session, feed.table());
        TrackedDimension tracked = TrackedDimension.follow(session, feed);
        new StarSchema(session, feeds).followFacts(feed);
        this.lostItsRows = tracked.hasLostItsRows();
        tracked.checkFeed();
        this.live = DimensionDdl.index(session, tracked.table().orElseGet(() -> DimensionDdl.create(session, feed)));
        Locks.keepWritersOut(session, live.table());
        this.wide = DimensionBinder.withFormerColumns(session, live);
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
        highestLost = new IssuedKeys(session, live.feed().name()).findLost(stored);

        VersionStore from = new VersionStore(session, wide, note -> {});
        VersionStore to = new VersionStore(session, inScratch(wide.feed()), note -> {});
        DimensionJournal journal = new DimensionJournal(session, wide);
        long firstLoad = loads.get(0).load();
        // Read once, since the surrogate keys of one batch are spread over the whole table.
        LongFunction<Optional<CreatedKeys.FirstRow>> created =
                journal.created().firstRows(Long.MIN_VALUE, Long.MAX_VALUE, firstLoad);
        String members = wide.sql("select distinct on ({key}) {keyTexts} from {table} t where {isMember}");
        Iterator<Values> keys =
                session.cursor(members, row -> Results.values(row, wide.key().size()));
        LazyIterator.batches(keys, MEMBERS_A_BATCH).forEachRemaining(batch -> {
            List<List<Version>> rows = from.of(batch);
            Iterator<List<Journal.Line>> lines =
                    journal.journal().recallSince(batch, firstLoad).iterator();

            List<Version> before = new ArrayList<>();
            rows.forEach(member -> before.addAll(rewind(member, lines.next(), created, journal)));
            to.apply(before.stream().map(row -> new Edit(null, row)));
        });

        // New columns go into the scratch table only, since adding them to the real one would keep its readers waiting.
        DimensionTable extended = DimensionDdl.extend(session, inScratch(live.feed()));
        if (!scratch.owned()) {
            session.update(extended.key().createIndex());
            extended.system()
                    .surrogate()
                    .ifPresent(id -> session.update(extended.sql("create index on {table} ({surrogate})")));
        }
    }

    @Override
    public TableLoad.LockedTable scratch(RowFeed feed, long load, Optional<FeedState> state) {
        return DimensionLoad.ofScratch(session, inScratch((DimensionFeed) feed), state);
    }

    @Override
    public void merge() {
        DimensionTable rebuilt = DimensionDdl.index(session, inScratch(live.feed()));
        DimensionTable extended = DimensionDdl.extend(session, live);
        List<TableColumn> ever =
                DimensionBinder.withFormerColumns(session, extended).writtenColumns();
        Set<String> written = Stream.concat(ever.stream(), wide.writtenColumns().stream())
                .map(TableColumn::name)
                .collect(toSet());
        DimensionMerge merge =
                new DimensionMerge(session, extended, extended.table().require(written), force, differences);
        merge.run(rebuilt, editedByHand, highestLost, lostItsRows);
        ScratchTables.drop(session, scratch);
        TrackedDimension.remember(session, extended);
    }

    /** A member's rows before the loads that these lines are of. A placeholder is left out, since it is no part of history. */
    private List<Version> rewind(
            List<Version> stored,
            List<Journal.Line> lines,
            LongFunction<Optional<CreatedKeys.FirstRow>> created,
            DimensionJournal journal) {
        EarlierLoads loads = journal.created().loads();
        List<Version> rows = stored;
        boolean edited = false;
        for (int index = lines.size() - 1; index >= 0; index--) {
            JournalEntry entry = lines.get(index).entry();
            JournalEntry.Rewound rewound = entry.rewindWhatIsLeft(rows);
            edited |= !rewound.isComplete() || (canVerify(loads, entry.load(), true) && entry.isOverwritten(rows));
            rows = rewound.rows();
        }
        List<Version> before = new ArrayList<>();
        for (Version row : rows) {
            CreatedKeys.FirstRow first = created.apply(row.id()).orElse(null);
            if (first != null) {
                edited |= canVerify(loads, first.load(), first.digest() != null)
                        && first.differsFrom(row, loads.fieldsOf(first.load()));
            } else if (!row.inferred()) {
                before.add(row);
            }
        }
        if (edited) {
            editedByHand.add(journal.journal().member(stored.get(0).values()));
        }
        // Without a surrogate key, an edited row cannot be told from one that was there before, except by how the
        // member began.
        boolean beganEmpty = !lines.isEmpty()
                && lines.get(0).entry().undoRecords().stream().allMatch(record -> record.prior() == null);
        return edited && beganEmpty && wide.system().surrogate().isEmpty() ? List.of() : before;
    }

    private boolean canVerify(EarlierLoads loads, long load, boolean hasDigest) {
        if (!hasDigest || !loads.canVerify(load)) {
            differences.note(
                    "hand edits cannot be told in the rows that release 0.1 added, or in those of loads whose columns were since dropped");
            return false;
        }
        return true;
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
