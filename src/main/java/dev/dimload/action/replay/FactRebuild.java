package dev.dimload.action.replay;

import dev.dimload.dimension.keys.FactForeignKey;
import dev.dimload.fact.FactLoad;
import dev.dimload.fact.FactTable;
import dev.dimload.fact.KeptFacts;
import dev.dimload.fact.StarSchema;
import dev.dimload.fact.TrackedFacts;
import dev.dimload.feed.FactFeed;
import dev.dimload.feed.RowFeed;
import dev.dimload.feed.file.Feeds;
import dev.dimload.ledger.FactBlocks;
import dev.dimload.ledger.FactBlocks.Effect;
import dev.dimload.ledger.FeedState;
import dev.dimload.ledger.FeedStates;
import dev.dimload.ledger.FormerValues;
import dev.dimload.ledger.ScratchTables;
import dev.dimload.load.TableLoad;
import dev.dimload.problem.Refusal;
import dev.dimload.value.MessageText;
import dev.dimload.warehouse.Catalog;
import dev.dimload.warehouse.Comments;
import dev.dimload.warehouse.Locks;
import dev.dimload.warehouse.Session;
import dev.dimload.warehouse.Table;
import dev.dimload.warehouse.TableColumn;
import java.util.List;
import java.util.Optional;

/** Rewinds a fact table into a scratch table, and hands that to a {@link FactMerge} once it is loaded. */
final class FactRebuild implements Rebuild {
    private final Session session;
    private final Feeds feeds;
    private final FactFeed feed;
    private final Replay.Options options;
    private final Differences differences;
    private final boolean lostItsRows;
    private final Table live;
    private final Table scratch;
    private final FormerValues former;
    private final EarlierChoices choices;
    private final ComparableFacts byMember;
    private final List<FeedState> inForce;
    private final List<String> forgotten;
    private LoadedFacts rewound;
    private List<String> editedByHand = List.of();

    FactRebuild(Session session, Feeds feeds, FactFeed feed, Replay.Options options, Differences differences) {
        this.session = session;
        this.feeds = feeds;
        this.feed = feed;
        this.options = options;
        this.differences = differences;
        TrackedFacts tracked = new StarSchema(session, feeds).lockForReplay(feed);
        this.lostItsRows = tracked.state().isEmpty();
        if (lostItsRows
                && (tracked.tracked().elsewhere().isPresent()
                        || tracked.table()
                                .filter(table -> table.hasRows(session))
                                .isPresent())) {
            throw new Refusal("the loads of %s did not go into %s", feed.name(), feed.table());
        }
        this.live = lostItsRows
                ? FactTable.prepare(session, feed, tracked.table()).table()
                : tracked.table().orElseThrow();
        Locks.keepWritersOut(session, live);
        this.scratch = ScratchTables.create(session, live, FactTable.filled(feed, live));
        this.former = new FormerValues(session, feed.name());
        this.choices = new EarlierChoices(session);
        this.byMember = ComparableFacts.byMember(session, feeds, feed.name());
        FeedStates states = new FeedStates(session, feed.name());
        this.inForce = states.all();
        this.forgotten = options.without() == null ? List.of() : states.forgottenSince(options.without());
        this.rewound = loaded(List.of(), "");
    }

    @Override
    public boolean hasLostItsRows() {
        return lostItsRows;
    }

    @Override
    public void rewind(List<FeedState> loads, boolean all) {
        KeptFacts keptFacts = keptSince(loads);
        rewound = loaded(loads, unpack(keptFacts, loads));
        session.update("create index on " + rewound.kept() + " (dimload_load)");
        noteChoices(loads);
        if (!lostItsRows) {
            // A value that is entered for one fact would be taken for an edit in its twin of an earlier load.
            (isKeyed() || rewound.former().isEmpty() ? rewound : allInForce()).keepFormerValues(former);
            former.reconcile(live);
            editedByHand = rewinder().missing(rewound.shared());
            // An edited fact with no key would pass for a row from before the first load, but such a table had none.
            boolean startsEmpty = !editedByHand.isEmpty() && rewound.key().isEmpty() && all && live.owned();
            if (!startsEmpty) {
                rewinder().copyEarlierRows(stored(live));
                if (options.force() && !editedByHand.isEmpty()) {
                    noteEditedCopies();
                }
            }
            keptFacts.realign(scratch.sql()).ifPresent(dimension -> {
                MemberGone gone = new MemberGone(Rebuild.firstOf(loads), dimension);
                // With all loads rewound, these facts are from before dimload, and no file has their keys.
                throw all ? new Refusal(gone.getMessage(), gone) : gone;
            });
            undatedSince(loads).finish(scratch);
        }
        FactTable facts = FactTable.extend(session, feed, scratch);
        if (!scratch.owned() && facts.identity().size() > 0) {
            session.update(facts.identity().createIndex());
        }
    }

    @Override
    public TableLoad.LockedTable scratch(RowFeed asLoaded, long load, Optional<FeedState> state) {
        FactFeed facts = (FactFeed) asLoaded;
        if (!lostItsRows && !isKeyed()) {
            rewinder().giveBackOtherValues(load);
        }
        return FactLoad.target(
                session,
                feeds,
                facts,
                state,
                () -> FactTable.extend(session, facts, Catalog.reread(session, scratch)),
                choices.of(load));
    }

    @Override
    public void merge() {
        FactTable facts = FactTable.prepare(session, feed, Optional.of(live));
        FactMerge merge =
                FactMerge.compare(session, facts, scratch, rewound.shared(), stored(facts.table()), differences);
        if (!options.force() && merge.changesAnything()) {
            if (!editedByHand.isEmpty()) {
                throw Rebuild.handEdits(live, editedByHand);
            }
            merge.checkNothingLost(
                    this::allInForce, ComparableFacts.since(session, feeds, feed.name(), Rebuild.firstOf(inForce)));
            undoneFacts(facts.table()).ifPresent(UndoneFacts::checkCertain);
        }
        merge.apply();
        facts.index(session);
        former.reconcile(facts.table());
        Comments.write(session, facts.table(), feed, differences::note);
        ScratchTables.drop(session, scratch);
    }

    private void noteChoices(List<FeedState> loads) {
        List<FactForeignKey> foreignKeys = FactForeignKey.ofFacts(session, feed.name());
        if (foreignKeys.isEmpty()) {
            return;
        }
        String confirmed = new FactBlocks(session, live).unpack(FeedState.loadsOf(loads), Effect.CONFIRMED);
        undatedSince(loads).realign(confirmed);
        boolean needsEarlierLoads = !lostItsRows
                && foreignKeys.stream()
                        .anyMatch(key -> choices.needsEarlierLoads(key.link().dimension(), Rebuild.firstOf(loads)));
        String kept = (needsEarlierLoads ? allInForce() : rewound).kept();
        for (FactForeignKey key : foreignKeys) {
            choices.add(key, kept);
            choices.add(key, confirmed);
        }
    }

    /** The table's rows, with those marked that go with the load that is taken back. */
    private String stored(Table table) {
        return undoneFacts(table).map(UndoneFacts::marking).orElseGet(() -> UndoneFacts.noneMarked(table));
    }

    /** Nothing unless a load is taken back whose facts have no key, and may differ from their twins in some column. */
    private Optional<UndoneFacts> undoneFacts(Table table) {
        Long load = options.without();
        if (load == null || isKeyed()) {
            return Optional.empty();
        }
        List<TableColumn> known = rewound.columnsOf(load);
        if (rewound.others().isEmpty() && live.storedColumnsExcept(known).isEmpty()) {
            return Optional.empty();
        }
        FactTwins twins = FactTwins.of(session, feed.name(), table, known);
        return Optional.of(new UndoneFacts(twins, load, rewound.stillAsAdded(), forgotten));
    }

    private boolean isKeyed() {
        return feed.mode() == FactFeed.LoadMode.KEY;
    }

    /** The rewound loads as they were, and those before them. */
    private LoadedFacts allInForce() {
        List<FeedState> earlier =
                inForce.subList(0, inForce.size() - rewound.loads().size());
        return earlier.isEmpty()
                ? rewound
                : loaded(
                        inForce,
                        "(table %s union all table %s)".formatted(rewound.kept(), unpack(keptSince(earlier), earlier)));
    }

    private LoadedFacts loaded(List<FeedState> loads, String kept) {
        return new LoadedFacts(feed, live, loads, kept);
    }

    private FactRewinder rewinder() {
        return new FactRewinder(session, feed, rewound, byMember, scratch);
    }

    private KeptFacts keptSince(List<FeedState> loads) {
        return new KeptFacts(session, feed, feeds, new FactBlocks(session, live), Rebuild.firstOf(loads));
    }

    private UndatedRewind undatedSince(List<FeedState> loads) {
        return new UndatedRewind(session, feeds, feed.name(), Rebuild.firstOf(loads));
    }

    private String unpack(KeptFacts facts, List<FeedState> loads) {
        String kept = facts.unpack(
                        FeedState.loadsOf(loads), Effect.ADDED, Effect.WRITTEN, Effect.UPDATED, Effect.REMOVED)
                .relation();
        undatedSince(loads).realign(kept);
        return kept;
    }

    /** A fact whose key was edited, or any column if it has no key, looks like a row from before the loads. */
    private void noteEditedCopies() {
        List<String> untold =
                rewound.key().isEmpty() ? editedByHand : rewinder().missing(rewound.key());
        if (!untold.isEmpty()) {
            differences.note("these facts were changed or removed by hand, so remove any edited copy of: "
                    + MessageText.firstOf(untold));
        }
    }
}
