package dev.dimload.action;

import dev.dimload.dimension.keys.FactForeignKey;
import dev.dimload.dimension.keys.TrackedDimension;
import dev.dimload.fact.EarlierChoices;
import dev.dimload.fact.FactLoad;
import dev.dimload.fact.FactTable;
import dev.dimload.fact.KeptFacts;
import dev.dimload.fact.StarSchema;
import dev.dimload.fact.TrackedFacts;
import dev.dimload.feed.DimensionFeed;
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
import dev.dimload.warehouse.Sql;
import dev.dimload.warehouse.Table;
import dev.dimload.warehouse.TableColumn;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Rewinds a fact table into a scratch table, and hands that to a {@link FactMerge} once it is loaded. The table is what
 * it was, plus all that the loads added, less all that they took away; so what it was can be counted from the ledger's
 * blocks.
 */
final class FactRebuild implements Rebuild {
    private final Session session;
    private final Feeds feeds;
    private final FactFeed feed;
    private final boolean force;
    private final Differences differences;
    private final boolean lostItsRows;
    private final Table live;
    private final Table scratch;
    private final FormerValues former;
    private final List<FactForeignKey> foreignKeys;
    private final EarlierChoices choices = new EarlierChoices();

    private final List<FeedState> inForce;
    private LoadedFacts rewound;
    private List<String> editedByHand = List.of();

    FactRebuild(Session session, Feeds feeds, FactFeed feed, boolean force, Differences differences) {
        this.session = session;
        this.feeds = feeds;
        this.feed = feed;
        this.force = force;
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
        this.foreignKeys = FactForeignKey.ofFacts(session, feed.name());
        this.inForce = new FeedStates(session, feed.name()).all();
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
        if (!lostItsRows) {
            rewound.keepFormerValues(former);
            former.reconcile(live);
            editedByHand = missing(rewound.shared());
            // An edited fact with no key would pass for a row from before the first load, but such a table had none.
            boolean startsEmpty = !editedByHand.isEmpty() && rewound.key().isEmpty() && all && live.owned();
            if (!startsEmpty) {
                copyEarlierRows();
                if (force && !editedByHand.isEmpty()) {
                    noteEditedCopies();
                }
            }
            keptFacts.realign(scratch.sql()).ifPresent(dimension -> {
                throw new Refusal(
                        "the facts from before these loads point at members that %s no longer has", dimension);
            });
        }
        FactTable facts = FactTable.extend(session, feed, scratch);
        if (!scratch.owned() && facts.identity().size() > 0) {
            session.update(facts.identity().createIndex());
        }
    }

    @Override
    public TableLoad.LockedTable scratch(RowFeed asLoaded, long load, Optional<FeedState> state) {
        foreignKeys.forEach(key -> choices.add(session, key, rewound.kept(), load));
        FactFeed facts = (FactFeed) asLoaded;
        if (!lostItsRows && feed.mode() != FactFeed.LoadMode.KEY) {
            rewound.giveBackOtherValues(scratch, load);
        }
        return FactLoad.target(
                session,
                feeds,
                facts,
                state,
                () -> FactTable.extend(session, facts, Catalog.reread(session, scratch)),
                choices);
    }

    @Override
    public void merge() {
        FactTable facts = FactTable.prepare(session, feed, Optional.of(live));
        FactMerge merge = FactMerge.compare(session, facts, scratch, rewound.shared(), differences);
        if (!force && merge.changesAnything()) {
            if (!editedByHand.isEmpty()) {
                throw Rebuild.handEdits(live, editedByHand);
            }
            merge.checkNothingLost(this::allInForce);
        }
        merge.apply();
        facts.index(session);
        former.reconcile(facts.table());
        Comments.write(session, facts.table(), feed, differences::note);
        ScratchTables.drop(session, scratch);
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
        return new LoadedFacts(session, feed, live, loads, kept);
    }

    private KeptFacts keptSince(List<FeedState> loads) {
        return new KeptFacts(session, feed, feeds, new FactBlocks(session, live), Rebuild.firstOf(loads));
    }

    private static String unpack(KeptFacts facts, List<FeedState> loads) {
        List<Long> ids = loads.stream().map(FeedState::load).toList();
        return facts.unpack(ids, Effect.ADDED, Effect.WRITTEN, Effect.UPDATED, Effect.REMOVED)
                .relation();
    }

    /** The table's rows and those that the loads took away, each with the sign 1, and those that they wrote, with -1. */
    private String signedRows() {
        return """
                (select %1$s, 1 as dimload_sign, '' as dimload_effect, null::bigint as dimload_load,
                        row_number() over () as dimload_place from %2$s
                 union all
                 select %1$s, case when dimload_effect in ('ADDED', 'WRITTEN') then -1 else 1 end, dimload_effect, dimload_load, 0
                 from %3$s) t""".formatted(Sql.list(live.columns(), TableColumn::sql), live.sql(), rewound.kept());
    }

    /** What the loads wrote in these columns, and is no longer there. */
    private List<String> missing(List<TableColumn> columns) {
        return session.texts("select min(%s) from %s group by %s having sum(dimload_sign) < 0 limit %d"
                .formatted(
                        TableColumn.rowText(columns), signedRows(), comparable(columns), MessageText.MAX_LISTED + 1));
    }

    /** A fact whose key was edited, or any column if it has no key, looks like a row from before the loads. */
    private void noteEditedCopies() {
        List<String> untold = rewound.key().isEmpty() ? editedByHand : missing(rewound.key());
        if (!untold.isEmpty()) {
            differences.note("these facts were changed or removed by hand, so remove any edited copy of: "
                    + MessageText.firstOf(untold));
        }
    }

    private void copyEarlierRows() {
        List<TableColumn> shared = rewound.shared();
        List<TableColumn> key = rewound.key();
        boolean keyed = !key.isEmpty();
        // An update leaves its key there. Of the rows with one key, the earliest is as it was before the loads.
        String weight = keyed
                ? "case when dimload_effect in ('UPDATED', 'WRITTEN') then 0 else dimload_sign end"
                : "dimload_sign";
        // Facts with no time may differ in their version alone. The earlier ones are those that no load accounts for
        // exactly.
        String accountedFor = keyed || foreignKeys.isEmpty()
                ? "false"
                : "row_number() over (partition by %1$s order by dimload_sign desc) > sum(dimload_sign) over (partition by %1$s)"
                        .formatted(TableColumn.rowText(shared));
        String sql = """
                insert into %1$s (%2$s) select %2$s from (
                  select %7$s, dimload_sign, sum(%3$s) over same as dimload_copies,
                         row_number() over (same order by dimload_sign desc, dimload_accounted, dimload_load, dimload_place) as dimload_nth
                  from (select *, %6$s as dimload_accounted from %4$s) t window same as (partition by %5$s)) counted
                where dimload_sign > 0 and dimload_nth <= dimload_copies""";
        String same = comparable(keyed ? key : shared);
        String values = Sql.list(live.columns(), column -> earlierValue(column) + " as " + column.sql());
        String columns = Sql.list(live.columns(), TableColumn::sql);
        session.update(sql.formatted(scratch.sql(), columns, weight, signedRows(), same, accountedFor, values));
    }

    /** An update keeps only its load's columns. It left the others as the next load to have them, or the table, shows. */
    private String earlierValue(TableColumn column) {
        if (rewound.shared().contains(column) || !FactTable.filled(feed, live).contains(column)) {
            return column.sql();
        }
        String isUnknown = "(dimload_effect = 'UPDATED' and not " + rewound.isByWriterOf(column) + ")";
        return "case when %1$s then first_value(%2$s) over (same order by dimload_sign desc, %1$s, dimload_load) else %2$s end"
                .formatted(isUnknown, column.sql());
    }

    /** A row's text, with a fact that has no time known by its member, since nothing says which version the ledger's copy should have. */
    private String comparable(List<TableColumn> columns) {
        Map<String, String> members = new HashMap<>();
        for (FactForeignKey key : foreignKeys) {
            if (feeds.find(key.link().dimension()).orElse(null) instanceof DimensionFeed dimension) {
                TrackedDimension.follow(session, dimension)
                        .table()
                        .ifPresent(table -> members.put(
                                key.column(),
                                table.sql(
                                        "case when {} is null then (select m.key from (select t.{surrogate} as id, row({key})::text as key from {table} t) m where m.id = t.{} limit 1) else t.{}::text end",
                                        key.time(),
                                        key.column(),
                                        key.column())));
            }
        }
        return Sql.rowText(Sql.list(columns, column -> members.getOrDefault(column.sql(), "t." + column.sql())));
    }
}
