package dev.dimload.fact;

import static java.util.Objects.requireNonNull;

import dev.dimload.feed.FactFeed;
import dev.dimload.history.Key;
import dev.dimload.ledger.FactBlocks;
import dev.dimload.load.KeyHashes;
import dev.dimload.load.Load;
import dev.dimload.problem.Refusal;
import dev.dimload.value.MessageText;
import dev.dimload.warehouse.KeyColumns;
import dev.dimload.warehouse.KeyProbe;
import dev.dimload.warehouse.Sql;
import dev.dimload.warehouse.Table;
import dev.dimload.warehouse.TableColumn;
import dev.dimload.warehouse.TableWriter;
import dev.dimload.warehouse.TimeColumn;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.IntPredicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a load does about the facts that are there already: finds those with its keys, or clears those it replaces. */
final class StoredFacts {
    private final Load load;
    private final FactTable facts;
    private final FactBlocks blocks;
    private final IntPredicate carried;
    private final Key key;
    private final KeyProbe probe;
    private final KeyHashes cleared = new KeyHashes();
    private final Optional<TimeColumn> keptTime;
    private long replaced;

    StoredFacts(Load load, FactTable facts, FactBlocks blocks, IntPredicate carried) {
        this.load = load;
        this.facts = facts;
        this.blocks = blocks;
        this.carried = carried;
        this.key = facts.key();
        this.keptTime = facts.time()
                .filter(column -> !carried.test(facts.columns().indexOf(column)))
                .map(column -> new TimeColumn(column, facts.feed().intake().zone()));
        List<String> selected = Stream.concat(facts.columns().stream().map(TableColumn::text), Stream.of(Table.ADDRESS))
                .toList();
        this.probe = new KeyProbe(load.session(), facts.identity(), selected, "true");
        if (facts.feed().mode() == FactFeed.Mode.REPLACE_ALL) {
            replaced = blocks.remove(load.id(), "delete from " + facts.table().sql() + " t", List.of());
            facts.table()
                    .checkNoneLeft(
                            load.session(), "select from " + facts.table().sql());
        }
    }

    long replaced() {
        return replaced;
    }

    /** Whether the file lacks the time column, so that a stored fact keeps its time and must be looked up by it. */
    boolean keepsTime() {
        return keptTime.isPresent();
    }

    void meet(List<Fact> chunk) {
        if (facts.feed().mode() == FactFeed.Mode.KEY) {
            Iterator<List<@Nullable String[]>> found = probe.find(
                            chunk.stream().map(fact -> key.of(fact.values())).toList())
                    .iterator();
            chunk.forEach(fact -> match(fact, found.next()));
        } else if (facts.feed().mode() == FactFeed.Mode.REPLACE_SLICES) {
            // An index finds "= value" and "is null" but not "is not distinct from", so slices go by where their nulls
            // are.
            chunk.stream()
                    .filter(fact -> cleared.add(key.hash(fact.values(), 0)))
                    .map(fact -> key.of(fact.values()).array())
                    .collect(Collectors.groupingBy(
                            slice -> Arrays.stream(slice).map(Objects::isNull).toList()))
                    .forEach(this::clear);
        }
    }

    private void match(Fact fact, List<@Nullable String[]> rows) {
        if (rows.size() > 1) {
            throw new Refusal("%s has %d rows with the key %s; remove all but one, or add columns to the feed's key"
                    .formatted(facts.table().name(), rows.size(), MessageText.value(key.show(fact.values()))));
        }
        for (@Nullable String[] stored : rows) {
            int width = facts.columns().size();
            @Nullable String[] cells = fact.cells();
            for (int i = 0; i < width; i++) {
                if (!carried.test(i) || facts.columns().get(i).type().same(stored[i], cells[i])) {
                    cells[i] = stored[i];
                }
            }
            keptTime.ifPresent(time -> fact.readTime(time, facts.columns().indexOf(time.column())));
            fact.updates(new TableWriter.Update(requireNonNull(stored[width]), Arrays.copyOf(stored, width), cells));
        }
    }

    private void clear(List<Boolean> nulls, List<@Nullable String[]> slices) {
        KeyColumns identity = facts.identity();
        String same = Sql.numbered(
                identity.size(),
                i -> identity.comparable(i) + (nulls.get(i) ? " is null" : " = " + identity.given(i)),
                " and ");
        String from = Sql.unnest(identity.size()) + " where " + same;
        List<Object> arrays = Sql.arrays(slices, IntStream.range(0, identity.size()));
        replaced += blocks.remove(load.id(), "delete from " + facts.table().sql() + " t using " + from, arrays);
        facts.table()
                .checkNoneLeft(load.session(), "select from " + facts.table().sql() + " t, " + from, arrays.toArray());
    }
}
