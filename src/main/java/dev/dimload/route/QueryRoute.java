package dev.dimload.route;

import dev.dimload.load.Delivery;
import java.util.HashMap;
import java.util.Map;
import org.apache.camel.builder.RouteBuilder;
import org.apache.camel.component.quartz.QuartzEndpoint;

/** Runs one feed's query on its Quartz schedule. */
final class QueryRoute extends RouteBuilder {
    private final Loader loader;
    private final String feed;
    private final Schedule schedule;

    QueryRoute(Loader loader, String feed, Schedule schedule) {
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
                .to(Entrance.uri(feed));
    }

    private QuartzEndpoint quartz() {
        QuartzEndpoint quartz =
                getContext().getEndpoint("quartz://dimload/" + feed + "?stateful=true", QuartzEndpoint.class);
        quartz.setCron(schedule.cron());
        quartz.setTriggerParameters(
                new HashMap<>(Map.of("timeZone", schedule.zone().getID())));
        return quartz;
    }
}
