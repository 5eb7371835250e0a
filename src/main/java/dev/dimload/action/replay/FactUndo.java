package dev.dimload.action.replay;

import dev.dimload.fact.KeptFacts;
import dev.dimload.fact.TrackedFacts;
import dev.dimload.feed.FactFeed;
import dev.dimload.feed.file.Feeds;
import dev.dimload.ledger.FactBlocks;
import dev.dimload.ledger.FactBlocks.Effect;
import dev.dimload.ledger.FeedState;
import dev.dimload.ledger.FeedStates;
import dev.dimload.ledger.FormerValues;
import dev.dimload.problem.Refusal;
import dev.dimload.warehouse.PickedRows;
import dev.dimload.warehouse.RowAddress;
import dev.dimload.warehouse.Session;
import dev.dimload.warehouse.Sql;
import dev.dimload.warehouse.Table;
import dev.dimload.warehouse.TableColumn;
import dev.dimload.warehouse.TableDdl;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;

/** Takes a fact feed's latest load back out of its table. The placeholders that it made stay. */
final class FactUndo {
    private final Session session;
    private final Table table;
    private final RowAddress address;
    private final FeedState state;
    private final FactBlocks blocks;
    private final List<TableColumn> key;
    private final KeptFacts kept;
    private final UndatedRewind undated;
    private final String feed;

    private FactUndo(Session session, FactFeed feed, Feeds feeds, Table table, FeedState state) {
        this.session = session;
        this.table = table;
        this.address = RowAddress.of(table);
        this.state = state;

        this.feed = feed.name();
        this.undated = new UndatedRewind(session, feeds, feed.name(), state.load());
        this.blocks = new FactBlocks(session, table);
        this.key = state.shape().key().stream()
                .map(name -> table.column(name).orElseThrow(() -> new Refusal(table.lacks(name))))
                .toList();
        this.kept = new KeptFacts(session, feed, feeds, blocks, state.load());
    }

    /** Nothing where the feed has no load in force. */
    static Optional<Undo.UndoResult> latest(Session session, TrackedFacts facts, Feeds feeds) {
        facts.tracked().movedAway().ifPresent(reason -> {
            throw new Refusal(reason);
        });
        return facts.state()
                .map(state ->
                        new FactUndo(session, facts.feed(), feeds, facts.table().orElseThrow(), state).undo());
    }

    private Undo.UndoResult undo() {
        table.checkNoObstacle();
        TableDdl.allowChanges(session, table);

        reverse(
                Effect.WRITTEN,
                (rows, columns) -> session.number(
                        "select count(*) from " + stored(rows, columns).rows() + " found"));
        long removed = reverse(Effect.ADDED, this::delete);
        long restored = reverse(Effect.UPDATED, this::overwrite) + reverse(Effect.REMOVED, this::insert);
        return new Undo.UndoResult(state.load(), removed, restored, undated.finish(table), 0);
    }

    private long overwrite(String rows, List<TableColumn> columns) {
        String same = Sql.numbered(
                key.size(), i -> "t.%1$s = o.%1$s".formatted(key.get(i).sql()), " and ");
        String query = "select %s, %s from %s t join %s o on %s"
                .formatted(
                        address.selected(), Sql.list(columns, column -> "o." + column.sql()), table.sql(), rows, same);
        return PickedRows.pick(session, address, query).update(columns);
    }

    private long insert(String rows, List<TableColumn> kept) {
        // A replay's scratch table has generated columns as plain ones, and may lack what else the database fills.
        List<TableColumn> columns =
                kept.stream().filter(column -> !column.computed()).toList();
        String values = Sql.list(columns, column -> column.notNull() ? column.orDefault() : column.sql());
        String sql = "insert into %s (%s) overriding system value select %s from %s t";
        return session.update(sql.formatted(table.sql(), Sql.list(columns, TableColumn::sql), values, rows));
    }

    /** Runs a statement over the load's rows of one effect, and refuses unless it reaches each of them. */
    private long reverse(Effect effect, BiFunction<String, List<TableColumn>, Long> statement) {
        Optional<List<TableColumn>> columns = blocks.columns(state.load(), effect);
        if (columns.isEmpty()) {
            return 0;
        }
        KeptFacts.Unpacked unpacked = kept.unpack(List.of(state.load()), effect);
        if (unpacked.lostMemberOf().isPresent() && (effect == Effect.UPDATED || effect == Effect.REMOVED)) {
            throw new MemberGone(state.load(), unpacked.lostMemberOf().get());
        }
        String rows = unpacked.relation();
        undated.realign(rows);
        long count = session.number("select count(*) from " + rows);
        if (statement.apply(rows, columns.get()) != count) {
            throw new Refusal("rows that load " + state.load() + " wrote to " + table.name()
                    + " have been changed or removed since, so undo cannot be exact without --force");
        }
        return count;
    }

    private long delete(String rows, List<TableColumn> columns) {
        UndoneFacts stored = stored(rows, columns);
        PickedRows added =
                PickedRows.pick(session, address, "select " + address.names() + " from " + stored.rows() + " t");
        FormerValues former = new FormerValues(session, feed);
        former.reconcile(table);
        new HandValueGuard(session, feed, key.isEmpty() ? columns : key).checkRemoval(added.filter(), columns);
        stored.checkCertain();
        long removed = added.delete();
        former.reconcile(table);
        return removed;
    }

    private UndoneFacts stored(String rows, List<TableColumn> columns) {
        List<String> forgotten = new FeedStates(session, feed).forgottenSince(state.load());
        return new UndoneFacts(FactTwins.of(session, feed, table, columns), state.load(), rows, forgotten);
    }
}
