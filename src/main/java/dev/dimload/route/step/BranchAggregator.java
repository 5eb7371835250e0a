package dev.dimload.route.step;

import static java.util.Objects.requireNonNull;

import dev.dimload.load.ChangeBatch;
import org.apache.camel.AggregationStrategy;
import org.apache.camel.Exchange;
import org.apache.camel.processor.aggregate.AggregateController;
import org.apache.camel.processor.aggregate.DefaultAggregateController;
import org.apache.camel.processor.aggregate.MemoryAggregationRepository;
import org.jspecify.annotations.Nullable;

/** One branch's aggregation: a batch for each load in hand, which is written when it is full or the file ends. */
public final class BranchAggregator implements AggregationStrategy {
    private final AggregateController controller = new DefaultAggregateController();

    /** With optimistic locking, since Camel would otherwise hold one lock for all loads while a last batch is written. */
    private final MemoryAggregationRepository openBatches = new MemoryAggregationRepository(true);

    public static String loadKey(Exchange exchange) {
        return Steps.load(exchange).key();
    }

    @Override
    public Exchange aggregate(@Nullable Exchange gathered, @Nullable Exchange more) {
        if (gathered == null) {
            return requireNonNull(more);
        }
        Steps.body(gathered, ChangeBatch.class).addAll(Steps.body(requireNonNull(more), ChangeBatch.class));
        return gathered;
    }

    public AggregateController controller() {
        return controller;
    }

    public MemoryAggregationRepository repository() {
        return openBatches;
    }

    /** Sends the load's open batch down the branch, on this thread. */
    public void complete(Exchange exchange) {
        controller.forceCompletionOfGroup(loadKey(exchange));
    }

    public void discard(Exchange exchange) {
        Exchange open = openBatches.get(exchange.getContext(), loadKey(exchange));
        if (open != null) {
            openBatches.remove(exchange.getContext(), loadKey(exchange), open);
        }
    }
}
