package dev.dimload.route;

import dev.dimload.feed.RowFeed;
import dev.dimload.load.Delivery;
import dev.dimload.route.step.Steps;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.apache.camel.builder.RouteBuilder;
import org.apache.camel.spi.ScheduledPollConsumerScheduler;

/** Runs one feed's query on its Quartz schedule. */
public final class QueryRoute extends RouteBuilder {
    private final String id;
    private final Supplier<RowFeed> feed;
    private final ScheduledPollConsumerScheduler quartz;
    private final Consumer<Runnable> aroundRun;

    /** {@code aroundRun} runs each query, or skips it. */
    public QueryRoute(
            String id, Supplier<RowFeed> feed, ScheduledPollConsumerScheduler quartz, Consumer<Runnable> aroundRun) {
        this.id = id;
        this.feed = feed;
        this.quartz = quartz;
        this.aroundRun = aroundRun;
    }

    @Override
    public void configure() {
        errorHandler(noErrorHandler());
        // A quartz: endpoint would not do. If it fires as its route is removed, Camel makes it again without its
        // schedule, and that copy takes the place of the next one.
        from(getContext().getEndpoint("scheduler:" + id, Map.of("scheduler", quartz, "synchronous", true)))
                .routeId(id)
                .policy(Steps.around((exchange, steps) -> aroundRun.accept(steps)))
                .setBody(exchange -> Delivery.ofQuery(feed.get(), Delivery.Options.NONE))
                .to(LoadEndpoint.uri(feed.get().name()));
    }
}
