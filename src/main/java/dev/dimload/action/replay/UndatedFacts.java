package dev.dimload.action.replay;

import dev.dimload.dimension.keys.FactForeignKey;
import dev.dimload.dimension.table.DimensionTable;
import dev.dimload.feed.file.Feeds;
import dev.dimload.ledger.FactBlocks.Effect;
import dev.dimload.ledger.FactMoves;
import dev.dimload.ledger.FeedState;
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

/**
 * Moves the stored facts with no time in one lookup column. Such a fact has the version that was the newest at its load, so
 * its load is found in the ledger, and looked up in {@link TakenVersions}.
 */
final class UndatedFacts {
    private final Session session;
    private final FactForeignKey key;
    private final Table table;
    private final RowAddress address;
    private final FactOrigins origins;

    /** {@code table} holds the facts of the feed whose {@code loads} in force these are. */
    UndatedFacts(Session session, Feeds feeds, FactForeignKey key, Table table, List<FeedState> loads) {
        this.session = session;
        this.key = key;
        this.table = table;
        this.address = RowAddress.of(table);
        this.origins = new FactOrigins(
                session,
                key,
                table,
                loads,
                ComparableFacts.byMember(session, feeds, key.link().factFeed()));
    }

    static boolean areIn(Session session, FactForeignKey key, String relation) {
        return session.exists("select 1 from %s t where %s is null".formatted(relation, key.time()));
    }

    /**
     * After a repair of the dimension, and once the facts have left the versions that it removed. Refuses where one that
     * cannot be traced may be of a load since {@code guardedSince}, and have to move. Tells how many moved.
     */
    long follow(TakenVersions before, TakenVersions after, long guardedSince) {
        new FactMoves(session).followForwarding(key.link().dimension(), before.relation(), "id");
        before.leaveEmptied(after);
        String moves = moves(before, after);
        if (!session.exists("select 1 from " + moves)) {
            return 0;
        }
        FactForeignKey.lockAll(session, key.link().dimension());
        String facts = copy();
        if (!session.exists(
                "select 1 from %s where %s in (select held from %s)".formatted(facts, key.column(), moves))) {
            return 0;
        }
        String traced = origins.of(facts, origins.loadIds());
        checkAllTraced(traced, moves, guardedSince);
        return move(byLoad(traced, moves));
    }

    /** For the facts that the loads from {@code first} on, now undone, had overwritten, replaced or confirmed. Tells how many moved. */
    long returnToEarlierLoads(long first, DimensionTable dimension) {
        List<Long> earlier =
                origins.loadIds().stream().filter(load -> load < first).toList();
        List<Long> undone =
                origins.loadIds().stream().filter(load -> load >= first).toList();
        String touched = origins.unpack(undone, Effect.UPDATED, Effect.REMOVED, Effect.CONFIRMED);
        if (!session.exists("select 1 from " + touched + " t")) {
            return 0;
        }
        String facts = session.temporaryTable("select * from %1$s t where %2$s in (select %2$s from %3$s t)"
                .formatted(copy(), origins.identity(), touched));
        TakenVersions taken = TakenVersions.ofMembersIn(session, dimension, key, facts);
        String moves = moves(new TakenVersions(session, dimension), taken);
        if (!session.exists("select 1 from " + moves)) {
            return 0;
        }
        String traced = origins.of(facts, earlier);
        // One that no earlier load brought goes back to the version that it had when it was first confirmed.
        String asFound = """
                select t.*, found.id as dimload_wanted from %1$s t
                join (select distinct on (1) %2$s as dimload_fact, t.%3$s as id, dimload_effect from %4$s t order by 1, dimload_load) found using (dimload_fact)
                where t.dimload_load is null and found.dimload_effect = 'CONFIRMED' and found.id <> t.%3$s and found.id in (select id from %5$s)""".formatted(traced, origins.identity(), key.column(), touched, taken.relation());
        return move(byLoad(traced, moves)) + move(asFound);
    }

    /** A temporary table with the facts that have no time, each with its address. */
    private String copy() {
        return session.temporaryTable("select %s, t.*, t.ctid as dimload_ctid from %s t where %s is null"
                .formatted(address.selected(), table.sql(), key.time()));
    }

    /**
     * A temporary table: the facts of these {@code loads} that have the version {@code held} are to take {@code wanted}.
     * A fact on another version than its load took {@code before} has been put there by someone, and stays.
     */
    private String moves(TakenVersions before, TakenVersions after) {
        String sql = """
                select * from (select held, wanted, m.loads * coalesce(earlier.loads, '(,)') as loads
                               from %2$s m left join %1$s earlier on earlier.id = m.held) moves
                where loads @> any ('{%3$s}'::bigint[])""";
        String moves = session.temporaryTable(
                sql.formatted(before.relation(), after.moves(), Sql.list(origins.loadIds(), String::valueOf)));
        session.update("analyze " + moves);
        return moves;
    }

    private String byLoad(String traced, String moves) {
        return "select t.*, m.wanted as dimload_wanted from %s t join %s m on m.held = t.%s and m.loads @> t.dimload_load"
                .formatted(traced, moves, key.column());
    }

    /** The query gives facts, each with its address and the version {@code dimload_wanted}. */
    private long move(String facts) {
        TableColumn column = table.require(key.link().column());
        String query = "select %s, dimload_wanted::%s as %s from (%s) t"
                .formatted(address.names(), column.type().castSql(), column.sql(), facts);
        PickedRows rows = PickedRows.pick(session, address, query);
        long count = rows.count();
        if (count > 0) {
            table.expecting(count).accept(rows.update(List.of(column)));
        }
        return count;
    }

    /** If the ledger misses nothing, a fact that it lacks is from before dimload or another program's, and stays. */
    private void checkAllTraced(String traced, String moves, long guardedSince) {
        List<Long> guarded =
                origins.loadIds().stream().filter(load -> load > guardedSince).toList();
        long untraced = countUntraced(traced, moves, guarded);
        if (untraced > 0 && !origins.areSomeMissingFrom(traced)) {
            Inputs inputs = new Inputs(session);
            untraced = countUntraced(
                    traced,
                    moves,
                    guarded.stream()
                            .filter(load -> inputs.of(load).undoPruned())
                            .toList());
        }
        if (untraced > 0) {
            throw new Refusal(
                    "it cannot tell which version to give %s of %s with no time, which keep.undo pruned from the ledger or someone edited. With --force they stay on the versions that they have",
                    MessageText.count(untraced, "fact"), key.feed());
        }
    }

    /** The facts with no known load that would have to move if they were of one of these. */
    private long countUntraced(String traced, String moves, List<Long> loads) {
        return session.number(
                "select count(*) from %s t where dimload_load is null and t.%s in (select held from %s where loads @> any (?))"
                        .formatted(traced, key.column(), moves),
                loads.stream().mapToLong(Long::longValue).toArray());
    }
}
