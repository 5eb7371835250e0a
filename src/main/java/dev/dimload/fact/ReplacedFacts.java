package dev.dimload.fact;

import dev.dimload.feed.FactFeed;
import dev.dimload.history.Key;
import dev.dimload.ledger.FactBlocks;
import dev.dimload.load.RepeatedKeys.KeyHashes;
import dev.dimload.warehouse.KeyColumns;
import dev.dimload.warehouse.RowFilter;
import dev.dimload.warehouse.Session;
import dev.dimload.warehouse.Sql;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Under {@code replace}, a file takes the place of each slice that it has a row of, or of the whole table. */
final class ReplacedFacts implements StoredFacts {
    private final Session session;
    private final FactTable facts;
    private final FactBlocks blocks;
    private final long load;
    private final KeyHashes cleared = new KeyHashes();

    ReplacedFacts(Session session, FactTable facts, FactBlocks blocks, long load) {
        this.session = session;
        this.facts = facts;
        this.blocks = blocks;
        this.load = load;
    }

    /** Each slice is cleared once, before its first new row is written. The whole table is cleared even for no rows. */
    @Override
    public long makeRoom(List<Fact> batch) {
        if (facts.feed().mode() == FactFeed.LoadMode.REPLACE_ALL) {
            return cleared.add(0) ? remove(RowFilter.where(facts.table(), "true")) : 0;
        }
        Key key = facts.key();
        KeyColumns identity = facts.identity();
        // An index finds "= value" and "is null" but not "is not distinct from", so slices go by where their nulls are.
        Map<List<Boolean>, List<@Nullable String[]>> byNulls = batch.stream()
                .filter(fact -> cleared.add(key.hash(fact.values(), 0)))
                .map(fact -> key.of(fact.values()).array())
                .collect(Collectors.groupingBy(
                        slice -> Arrays.stream(slice).map(Objects::isNull).toList()));
        long removed = 0;
        for (Map.Entry<List<Boolean>, List<@Nullable String[]>> slices : byNulls.entrySet()) {
            String same = Sql.numbered(
                    identity.size(),
                    i -> identity.comparable(i) + (slices.getKey().get(i) ? " is null" : " = p.k" + i),
                    " and ");
            String given = Sql.given(
                    Sql.numbered(identity.size(), i -> identity.given(i) + " as k" + i, ", "), identity.size());
            removed += remove(new RowFilter(
                    facts.table(), given, same, Sql.arrays(slices.getValue(), IntStream.range(0, identity.size()))));
        }
        return removed;
    }

    private long remove(RowFilter rows) {
        long removed = blocks.remove(load, rows);
        facts.table()
                .checkNoneLeft(
                        session, "select 1" + rows.from(), rows.parameters().toArray());
        return removed;
    }
}
