package dev.dimload.fact;

import static java.util.Objects.requireNonNull;

import dev.dimload.feed.FactFeed;
import dev.dimload.history.Difference;
import dev.dimload.history.Key;
import dev.dimload.history.Outcome;
import dev.dimload.ledger.FactBlocks;
import dev.dimload.ledger.FeedState;
import dev.dimload.ledger.Ledger;
import dev.dimload.load.Batch;
import dev.dimload.load.ChunkReader;
import dev.dimload.load.ConstraintRowLocator;
import dev.dimload.load.Load;
import dev.dimload.warehouse.TableColumn;
import dev.dimload.warehouse.TableWriter;
import dev.dimload.warehouse.Write;
import java.time.Instant;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Counts each branch's facts, gathers them, and turns a full batch into statements for the table and the ledger. */
final class FactBatches {
    private final Load load;
    private final FactTable facts;
    private final FactBlocks blocks;
    private final TableWriter writer;
    private final Map<FactGroup.Branch, Batch<Fact>> batches = new EnumMap<>(FactGroup.Branch.class);
    private final boolean keepsUnchanged;
    private @Nullable Instant latest;

    FactBatches(Load load, FactTable facts, FactBlocks blocks, boolean dated) {
        this.load = load;
        this.facts = facts;
        this.blocks = blocks;
        // Neither a late file nor a repaired one may overwrite what this one confirms.
        this.keepsUnchanged = facts.feed().mode() == FactFeed.Mode.KEY
                && (dated
                        || new Ledger(load.session()).awaitsRepair(facts.feed().name()));
        this.writer = new TableWriter(facts.table(), facts.columns());
    }

    @Nullable
    Instant latest() {
        return latest;
    }

    void count(FactGroup group) {
        group.rows().leftOut().forEach(load::leaveOut);
        Outcome outcome = switch (group.branch()) {
            case NEW -> Outcome.NEW;
            case UPDATED -> Outcome.TYPE1;
            case UNCHANGED, REJECTED -> Outcome.UNCHANGED;
        };
        for (Fact fact : group.rows().facts()) {
            latest = FeedState.later(latest, fact.time());
            if (load.tally().count(outcome)) {
                load.tally().describe(outcome, fact.line(), facts.show(fact), differences(fact));
            }
        }
    }

    List<Write> add(FactGroup group) {
        if (group.branch() == FactGroup.Branch.UNCHANGED && !keepsUnchanged) {
            return List.of();
        }
        Batch<Fact> batch = batches.computeIfAbsent(group.branch(), any -> new Batch<>());
        group.rows().facts().forEach(fact -> batch.add(fact, ChunkReader.memoryOf(fact.cells())));
        List<Fact> full = batch.release(group.isLast());
        if (full.isEmpty()) {
            return List.of();
        }
        if (group.branch() == FactGroup.Branch.UNCHANGED) {
            Key key = facts.key();
            return List.of(blocks.keep(
                    load.id(),
                    FactBlocks.Kind.CONFIRMED,
                    facts.identity().columns(),
                    full.stream().map(fact -> key.of(fact.values()).array()).toList()));
        }
        load.writing(new ConstraintRowLocator(
                facts.columns().stream().map(TableColumn::name).toList(),
                () -> full.stream()
                        .map(fact -> new ConstraintRowLocator.Suspect(fact.line(), facts.show(fact), fact.values()))));
        if (group.branch() == FactGroup.Branch.NEW) {
            List<@Nullable String[]> rows = full.stream().map(Fact::cells).toList();
            return List.of(writer.insert(rows), blocks.keep(load.id(), FactBlocks.Kind.ADDED, facts.columns(), rows));
        }
        List<TableWriter.Update> updates =
                full.stream().map(fact -> requireNonNull(fact.update())).toList();
        return List.of(
                writer.update(updates).orElseThrow(),
                blocks.keep(
                        load.id(),
                        FactBlocks.Kind.UPDATED,
                        facts.columns(),
                        updates.stream().map(TableWriter.Update::before).toList()),
                blocks.keep(
                        load.id(),
                        FactBlocks.Kind.WRITTEN,
                        facts.columns(),
                        updates.stream().map(TableWriter.Update::after).toList()));
    }

    List<FactGroup> lastGroups() {
        return batches.keySet().stream()
                .map(branch -> new FactGroup(branch, true))
                .toList();
    }

    private List<Difference> differences(Fact fact) {
        TableWriter.Update update = fact.update();
        return update == null
                ? List.of()
                : IntStream.range(0, facts.columns().size())
                        .filter(i -> !Objects.equals(update.before()[i], update.after()[i]))
                        .mapToObj(i ->
                                new Difference(facts.columns().get(i).name(), update.before()[i], update.after()[i]))
                        .toList();
    }
}
