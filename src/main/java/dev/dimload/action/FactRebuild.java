package dev.dimload.action;

import static java.util.Objects.requireNonNull;

import dev.dimload.action.Differences.Change;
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
import dev.dimload.warehouse.PickedRows;
import dev.dimload.warehouse.Results;
import dev.dimload.warehouse.RowAddress;
import dev.dimload.warehouse.RowFilter;
import dev.dimload.warehouse.Session;
import dev.dimload.warehouse.Sql;
import dev.dimload.warehouse.Table;
import dev.dimload.warehouse.TableColumn;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Rewinds a fact table into a scratch table, and merges that back once it is loaded. The table is what it was, plus all
 * that the loads added, less all that they took away; so what it was can be counted from the ledger's blocks.
 */
final class FactRebuild implements Rebuild {
    private static final String PAIRS = "pg_temp.dimload_pairs";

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

    private List<TableColumn> alwaysLoaded = List.of();
    private List<String> editedByHand = List.of();
    private List<FeedState> inForce = List.of();
    private List<FeedState> earlier = List.of();
    private String kept = "";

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
    }

    @Override
    public boolean hasLostItsRows() {
        return lostItsRows;
    }

    @Override
    public void rewind(List<FeedState> loads, boolean all) {

        inForce = new FeedStates(session, feed.name()).all();
        earlier = inForce.subList(0, inForce.size() - loads.size());
        KeptFacts keptFacts = keptSince(loads);
        kept = unpack(keptFacts, loads);
        if (!foreignKeys.isEmpty()) {
            session.update("create index on " + kept + " (dimload_load)");
        }
        if (!lostItsRows) {
            LoadedFacts loaded = new LoadedFacts(feed, live, loads, kept);
            alwaysLoaded = loaded.shared();
            loaded.keepFormerValues(former);
            former.reconcile(live);
            copyEarlierRows(loaded, all);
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
        foreignKeys.forEach(key -> choices.add(session, key, kept, load));
        FactFeed facts = (FactFeed) asLoaded;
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
        Table table = facts.table();
        RowAddress address = RowAddress.of(table);
        pair(facts, address);
        if (!editedByHand.isEmpty() && !force && session.exists("select 1 from " + PAIRS)) {
            throw Rebuild.handEdits(live, editedByHand);
        }
        if (!force && session.exists("select 1 from " + PAIRS + " where before is not null")) {
            checkOverwrites(facts, address);
        }
        count(table, Change.REMOVED, "after is null", () -> remove(facts, address));
        String changed = "select %s, %s from %s p join %s s on s.ctid = p.rebuilt where p.before is not null"
                .formatted(
                        address.names(),
                        Sql.list(facts.columns(), column -> "s." + column.sql()),
                        PAIRS,
                        scratch.sql());
        count(
                table,
                Change.CHANGED,
                "before is not null and after is not null",
                () -> PickedRows.pick(session, address, changed).update(facts.columns()));
        count(table, Change.ADDED, "before is null", () -> add(facts));
        facts.index(session);
        former.reconcile(table);
        Comments.write(session, table, feed, differences::note);
        ScratchTables.drop(session, scratch);
    }

    private KeptFacts keptSince(List<FeedState> loads) {
        return new KeptFacts(session, feed, feeds, new FactBlocks(session, live), Rebuild.firstOf(loads));
    }

    private static String unpack(KeptFacts facts, List<FeedState> loads) {
        List<Long> ids = loads.stream().map(FeedState::load).toList();
        return facts.unpack(ids, Effect.ADDED, Effect.WRITTEN, Effect.UPDATED, Effect.REMOVED)
                .relation();
    }

    private void checkOverwrites(FactTable facts, RowAddress address) {
        String rowType = session.temporaryTable(
                "select %s from %s limit 0".formatted(Sql.list(facts.columns(), TableColumn::sql), scratch.sql()));
        String pairs = PAIRS + " where before is not null";
        RowFilter changing = PickedRows.pick(session, address, "select " + address.names() + " from " + pairs)
                .filter();
        String stored = session.temporaryTable("select p.*, t.*" + changing.from());
        String changes = session.temporaryTable("""
                select * from (select distinct on (%1$s) %1$s as dimload_address, * from %2$s) stored
                join (select %1$s as dimload_address, after::%3$s as dimload_after from %4$s) pairs using (dimload_address)""".formatted(Sql.rowText(address.names()), stored, rowType, pairs));
        String all = earlier.isEmpty()
                ? kept
                : "(table " + kept + " union all table " + unpack(keptSince(earlier), earlier) + ")";
        new FactOverwrites(session, new LoadedFacts(feed, live, inForce, all), guard(facts), this::comparable)
                .check(changes, address);
    }

    private HandValueGuard guard(FactTable facts) {
        boolean isKeyed = feed.mode() == FactFeed.LoadMode.KEY;
        return new HandValueGuard(
                session, feed.name(), isKeyed ? facts.identity().columns() : facts.columns());
    }

    private long remove(FactTable facts, RowAddress address) {
        PickedRows rows = PickedRows.pick(
                session, address, "select " + address.names() + " from " + PAIRS + " where after is null");
        if (!force) {
            guard(facts).checkRemoval(rows.filter(), facts.columns());
        }
        return rows.delete();
    }

    /** Rows from before the loads bring the values of columns that the feed does not name. */
    private long add(FactTable facts) {
        List<TableColumn> columns = facts.table().storedColumns();
        String values = Sql.list(
                columns, column -> facts.columns().contains(column) ? "t." + column.sql() : column.orDefault());
        return session.update(
                "insert into %s (%s) overriding system value select %s from %s t join %s p on t.ctid = p.rebuilt where p.before is null"
                        .formatted(
                                facts.table().sql(),
                                Sql.list(columns, TableColumn::sql),
                                values,
                                scratch.sql(),
                                PAIRS));
    }

    private void copyEarlierRows(LoadedFacts loaded, boolean all) {
        String columns = Sql.list(live.columns(), TableColumn::sql);
        String rows = """
                (select %1$s, 1 as dimload_sign, '' as dimload_effect, null::bigint as dimload_load from %2$s
                 union all
                 select %1$s, case when dimload_effect in ('ADDED', 'WRITTEN') then -1 else 1 end, dimload_effect, dimload_load from %3$s) t""".formatted(columns, live.sql(), kept);
        List<TableColumn> shared = loaded.shared();
        String missing = "select min(%s) from %s group by %s having sum(dimload_sign) < 0 limit %d";
        editedByHand = session.texts(
                missing.formatted(TableColumn.rowText(shared), rows, comparable(shared), MessageText.MAX_LISTED + 1));

        List<TableColumn> key = loaded.key();
        boolean keyed = !key.isEmpty();
        if (!keyed && !editedByHand.isEmpty() && all && live.owned()) {
            // An edited row would pass for one that was there before the first load, but this table had none.
            return;
        }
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
                  select *, sum(%3$s) over same as dimload_copies,
                         row_number() over (same order by dimload_sign desc, dimload_accounted, dimload_load) as dimload_nth
                  from (select *, %6$s as dimload_accounted from %4$s) t window same as (partition by %5$s)) counted
                where dimload_sign > 0 and dimload_nth <= dimload_copies""";
        session.update(
                sql.formatted(scratch.sql(), columns, weight, rows, comparable(keyed ? key : shared), accountedFor));
    }

    /** Pairs each stored row that the replay did not make again with a rebuilt one, by its key or else by the columns that every load had. */
    private void pair(FactTable facts, RowAddress address) {
        String line = feed.mode() == FactFeed.LoadMode.KEY
                ? Sql.rowText(facts.identity().comparable())
                : TableColumn.rowText(
                        facts.columns().stream().filter(alwaysLoaded::contains).toList());
        String numbered = "%1$s as line, %2$s as whole, row_number() over (partition by %2$s) as nth"
                .formatted(line, TableColumn.rowText(facts.columns()));
        String unlike = session.temporaryTable(
                """
                select %1$s, s.rebuilt, whole, coalesce(l.line, s.line) as line
                from (select %2$s, %3$s from %4$s t) l full join (select t.ctid as rebuilt, %3$s from %5$s t) s using (whole, nth)
                where l.line is null or s.line is null""".formatted(address.names(), address.selected(), numbered, live.sql(), scratch.sql()));
        session.update("""
                create temp table %1$s on commit drop as select %2$s, s.rebuilt, line, l.whole as before, s.whole as after
                from (select %2$s, %3$s is null) l full join (select rebuilt, %3$s is not null) s using (line, nth)""".formatted(
                        PAIRS,
                        address.names(),
                        "line, whole, row_number() over (partition by line order by whole) as nth from " + unlike
                                + " where rebuilt"));
        session.update("analyze " + PAIRS);
    }

    private void count(Table table, Change change, String pairs, LongSupplier statement) {
        long rows = session.number("select count(*) from " + PAIRS + " where " + pairs);
        if (rows > 0) {
            table.expecting(rows).accept(statement.getAsLong());
            differences.count(change, rows);
            for (@Nullable
            String[] pair : session.list(
                    "select line, before, after from " + PAIRS + " where " + pairs + " order by 1 limit 10",
                    row -> Results.cells(row, 3))) {
                differences.describe(change, requireNonNull(pair[0]), null, pair[1], pair[2]);
            }
        }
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
