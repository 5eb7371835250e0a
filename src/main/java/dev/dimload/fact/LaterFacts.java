package dev.dimload.fact;

import static java.util.Objects.requireNonNull;

import dev.dimload.feed.FactFeed;
import dev.dimload.feed.file.Feeds;
import dev.dimload.history.Key;
import dev.dimload.history.Outcome;
import dev.dimload.ledger.EffectiveTime;
import dev.dimload.ledger.FactBlocks;
import dev.dimload.ledger.FactBlocks.Effect;
import dev.dimload.ledger.Ledger;
import dev.dimload.ledger.LoadRecord;
import dev.dimload.load.Chunk;
import dev.dimload.load.Rejection;
import dev.dimload.load.RepeatedKeys.KeyHashes;
import dev.dimload.value.MessageText;
import dev.dimload.warehouse.Results;
import dev.dimload.warehouse.Session;
import dev.dimload.warehouse.Sql;
import dev.dimload.warehouse.TableColumn;
import java.util.List;
import java.util.Optional;

/** The keys or slices that files with a later date have written. A late file leaves them as they are. */
final class LaterFacts {
    private final FactTable facts;
    private final Key key;
    private final List<LoadRecord> later;

    // Two hashes, so that two keys must share 128 bits for one to be taken for the other.
    private final KeyHashes first = new KeyHashes();
    private final KeyHashes second = new KeyHashes();

    private LaterFacts(FactTable facts, List<LoadRecord> later) {
        this.facts = facts;
        this.key = facts.key();
        this.later = later;
    }

    /** Nothing for a file that is not late. One that is dated only by its arrival never is. */
    static Optional<LaterFacts> read(
            Session session, FactTable facts, Feeds feeds, FactBlocks blocks, EffectiveTime time) {
        FactFeed feed = facts.feed();
        List<LoadRecord> later = time.isGiven() && feed.mode() != FactFeed.LoadMode.APPEND
                ? new Ledger(session).inForceDatedAfter(feed.name(), requireNonNull(time.time()))
                : List.of();
        if (later.isEmpty()) {
            return Optional.empty();
        }
        LaterFacts found = new LaterFacts(facts, later);
        if (feed.mode() != FactFeed.LoadMode.REPLACE_ALL) {
            List<Long> ids = later.stream().map(LoadRecord::id).toList();
            Effect[] written = {Effect.ADDED, Effect.UPDATED, Effect.CONFIRMED};
            KeptFacts kept =
                    feed.hasLookupInIdentity() ? new KeptFacts(session, feed, feeds, blocks, ids.get(0)) : null;
            found.add(
                    session,
                    kept == null
                            ? blocks.unpack(ids, written)
                            : kept.unpack(ids, written).relation());
        }
        return Optional.of(found);
    }

    /** Leaves out the facts that a later file has written, as duplicates. */
    void leaveOut(Chunk<Fact> chunk) {
        String reason = later.size() == 1
                ? MessageText.value(later.get(0).name()) + " is dated later, and what it wrote stays"
                : "a file that is dated later has written it, and that stays";
        chunk.leaveOut(fact -> facts.feed().mode() == FactFeed.LoadMode.REPLACE_ALL
                        || (first.contains(key.hash(fact.values(), 0)) && second.contains(key.hash(fact.values(), 1)))
                ? new Rejection(Outcome.DUPLICATE, fact.line(), facts.show(fact), null, null, reason)
                : null);
    }

    private void add(Session session, String rows) {
        List<TableColumn> columns = facts.identity().columns();
        Key parts = facts.identity().in(columns);
        session.cursor(
                        "select " + Sql.list(columns, TableColumn::text) + " from " + rows + " t",
                        row -> Results.values(row, columns.size()))
                .forEachRemaining(values -> {
                    first.add(parts.hash(values, 0));
                    second.add(parts.hash(values, 1));
                });
    }
}
