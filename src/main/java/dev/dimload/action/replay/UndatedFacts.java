package dev.dimload.action.replay;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.partitioningBy;

import dev.dimload.dimension.keys.FactForeignKey;
import dev.dimload.dimension.keys.TrackedDimension;
import dev.dimload.dimension.table.DimensionTable;
import dev.dimload.feed.file.Feeds;
import dev.dimload.ledger.FactBlocks.Effect;
import dev.dimload.ledger.FactMoves;
import dev.dimload.ledger.FeedState;
import dev.dimload.ledger.FeedStates;
import dev.dimload.ledger.Inputs;
import dev.dimload.problem.Refusal;
import dev.dimload.value.MessageText;
import dev.dimload.warehouse.PickedRows;
import dev.dimload.warehouse.RowAddress;
import dev.dimload.warehouse.Session;
import dev.dimload.warehouse.Sql;
import dev.dimload.warehouse.Table;
import dev.dimload.warehouse.TableColumn;
import java.util.List;
import java.util.Map;

/**
 * Moves the facts with no time in one lookup column. Such a fact has the version that was the newest at its load, so it
 * is found in the ledger, and its load is looked up in {@link TakenVersions}.
 */
final class UndatedFacts {
    private final Session session;

    private final FactForeignKey key;
    private final Table table;
    private final RowAddress address;
    private final FactOrigins origins;

    /** {@code table} holds the facts as these {@code loads} left them. */
    UndatedFacts(Session session, Feeds feeds, FactForeignKey key, Table table, List<FeedState> loads) {
        this.session = session;

        this.key = key;
        this.table = table;
        this.address = RowAddress.of(table);
        String feed = key.link().factFeed();
        this.origins = new FactOrigins(session, feed, table, loads, ComparableFacts.byMember(session, feeds, feed));
    }

    static boolean areIn(Session session, FactForeignKey key, Table table) {
        return session.exists("select 1 from %s t where %s is null".formatted(table.sql(), key.time()));
    }

    /**
     * Once a feed's loads from {@code first} on have been taken out of this table. What they touched is an earlier load's
     * again, but has its version of before any repair of the dimension since. Tells how many facts moved.
     */
    static long afterUndo(Session session, Feeds feeds, String feed, Table table, long first) {
        Map<Boolean, List<FeedState>> isEarlier =
                new FeedStates(session, feed).all().stream().collect(partitioningBy(state -> state.load() < first));
        List<FeedState> earlier = requireNonNull(isEarlier.get(true));
        List<Long> undone = requireNonNull(isEarlier.get(false)).stream()
                .map(FeedState::load)
                .toList();
        long moved = 0;
        for (FactForeignKey key : FactForeignKey.ofFacts(session, feed)) {
            if (!earlier.isEmpty()
                    && new FactMoves(session).wasRewrittenSince(key.link().dimension(), first)
                    && areIn(session, key, table)) {
                UndatedFacts facts = new UndatedFacts(session, feeds, key, table, earlier);
                moved += TrackedDimension.tableOf(session, feeds, key.link().dimension())
                        .map(dimension -> facts.moveTouchedBy(undone, dimension))
                        .orElse(0L);
            }
        }
        return moved;
    }

    /**
     * After a repair of the dimension, and once the facts have left the versions that it removed. Unless it {@code
     * mayLeaveSome}, it refuses where it lacks the load of a fact that may have to move. Tells how many moved.
     */
    long follow(TakenVersions before, TakenVersions after, boolean mayLeaveSome) {
        String moves = moves(before, after);
        if (!session.exists("select 1 from " + moves)) {
            return 0;
        }
        FactForeignKey.lockAll(session, key.link().dimension());
        String ofTheirMembers = "t.%1$s in (select id from %2$s where member in (select member from %3$s))"
                .formatted(key.column(), after.relation(), moves);
        String facts = copy(ofTheirMembers);
        if (!session.exists(
                "select 1 from %s where %s in (select held from %s)".formatted(facts, key.column(), moves))) {
            return 0;
        }
        String traced = trace(facts, after);
        if (!mayLeaveSome) {
            checkAllTraced(traced, moves);
        }
        return move(traced, moves);
    }

    private long moveTouchedBy(List<Long> undone, DimensionTable dimension) {
        String touched = origins.unpack(undone, Effect.ADDED, Effect.UPDATED, Effect.REMOVED, Effect.CONFIRMED);
        String facts = session.temporaryTable("select * from %1$s t where %2$s in (select %2$s from %3$s t)"
                .formatted(copy("true"), origins.identity(), touched));
        TakenVersions taken = TakenVersions.ofStored(
                session, dimension, dimension.sql("t.{surrogate} in (select {} from {})", key.column(), facts));
        String moves = moves(new TakenVersions(session, dimension), taken);
        return session.exists("select 1 from " + moves) ? move(trace(facts, taken), moves) : 0;
    }

    /** A temporary table with the facts that have no time and meet a condition, each with its address. */
    private String copy(String condition) {
        return session.temporaryTable("select %s, t.*, t.ctid as dimload_ctid from %s t where %s is null and %s"
                .formatted(address.selected(), table.sql(), key.time(), condition));
    }

    /**
     * A temporary table: the facts of these {@code loads} that have the version {@code held} are to take {@code wanted}.
     * A fact on another version than its load took has been put there by someone, and stays.
     */
    private String moves(TakenVersions before, TakenVersions after) {
        String sql = """
                with earlier as (select coalesce(f.kept, b.id) as id, b.loads
                                 from %1$s b left join dimload.forwarding f on f.dimension = %3$s and f.gone = b.id),
                held as (select member, id, coalesce(loads, '(,)') as loads
                         from (select distinct member, id from %2$s) versions left join earlier using (id))
                select member, h.id as held, a.id as wanted, h.loads * a.loads as loads from held h join %2$s a using (member)
                where a.id <> h.id and h.loads && a.loads and h.loads * a.loads @> any ('{%4$s}'::bigint[])""";
        String moves = session.temporaryTable(sql.formatted(
                before.relation(),
                after.relation(),
                Sql.literal(key.link().dimension()),
                Sql.list(origins.loadIds(), String::valueOf)));
        session.update("analyze " + moves);
        return moves;
    }

    private String trace(String facts, TakenVersions versions) {
        String placed =
                "(select t.*, dimload_place from %s t join (select distinct id as dimload_id, place as dimload_place from %s) v on dimload_id = t.%s)"
                        .formatted(facts, versions.relation(), key.column());
        return origins.of(placed, "dimload_place desc, " + UndoneFacts.newestFirst(table));
    }

    private long move(String traced, String moves) {
        TableColumn column = table.require(key.link().column());
        String query =
                "select %s, m.wanted::%s as %s from %s t join %s m on m.held = t.%3$s and m.loads @> t.dimload_load"
                        .formatted(address.names(), column.type().castSql(), column.sql(), traced, moves);
        PickedRows rows = PickedRows.pick(session, address, query);
        long count = rows.count();
        if (count > 0) {
            table.expecting(count).accept(rows.update(List.of(column)));
        }
        return count;
    }

    /** In a table of the user's, a fact that the ledger lacks may be from before dimload, and is then right where it is. */
    private void checkAllTraced(String traced, String moves) {
        Inputs inputs = new Inputs(session);
        List<Long> possible = origins.loadIds().stream()
                .filter(load -> table.owned() || inputs.of(load).undoPruned())
                .toList();
        long untraced = session.number(
                "select count(*) from %s t where dimload_load is null and t.%s in (select held from %s where loads @> any (?))"
                        .formatted(traced, key.column(), moves),
                possible.stream().mapToLong(Long::longValue).toArray());
        if (untraced > 0) {
            throw new Refusal(
                    "it cannot tell which version to give %s of %s with no time, which keep.undo pruned from the ledger or someone edited. With --force they stay on the versions that they have",
                    MessageText.count(untraced, "fact"), key.feed());
        }
    }
}
