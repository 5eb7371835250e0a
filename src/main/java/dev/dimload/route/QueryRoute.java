package dev.dimload.route;

import dev.dimload.load.Delivery;
import dev.dimload.service.Loader;
import dev.dimload.service.Schedule;
import java.util.Map;
import org.apache.camel.Endpoint;
import org.apache.camel.builder.RouteBuilder;

/** Runs one feed's query on its Quartz schedule. */
public final class QueryRoute extends RouteBuilder {
    private final Loader loader;
    private final String feed;
    private final Schedule schedule;

    public QueryRoute(Loader loader, String feed, Schedule schedule) {
        this.loader = loader;
        this.feed = feed;
        this.schedule = schedule;
    }

    @Override
    public void configure() {
        errorHandler(noErrorHandler());

        from(quartz())
                .routeId(Schedule.routeId(feed))
                .policy(Steps.around((exchange, steps) -> loader.troubles().catching(feed, steps)))
                .setBody(exchange -> Delivery.ofQuery(loader.feed(feed), Delivery.Options.NONE))
                .to(LoadEndpoint.uri(feed));
    }

    // An endpoint schedules its trigger as it is made, so nothing can be set on it afterwards.
    private Endpoint quartz() {
        return getContext()
                .getEndpoint(
                        "quartz://dimload/" + feed,
                        Map.of(
                                "stateful",
                                true,
                                "cron",
                                schedule.cron(),
                                "trigger.timeZone",
                                schedule.zone().getID()));
    }
}
