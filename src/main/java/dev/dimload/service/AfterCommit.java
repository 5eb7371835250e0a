package dev.dimload.service;

import dev.dimload.ledger.LoadJson;
import dev.dimload.ledger.LoadRecord;
import dev.dimload.load.Delivery;
import dev.dimload.load.LoadResult;
import dev.dimload.problem.Secrets;
import dev.dimload.route.LoadEndpoint;
import dev.dimload.route.Steps;
import java.util.Map;
import java.util.Objects;
import org.apache.camel.CamelContext;
import org.apache.camel.Exchange;
import org.apache.camel.Route;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What follows a load's commit. Nothing here can change how the load ended. */
public final class AfterCommit {
    private static final Logger LOG = LoggerFactory.getLogger(AfterCommit.class);

    private final Loader loader;
    private final CamelContext camel;

    public AfterCommit(Loader loader, CamelContext camel) {
        this.loader = loader;
        this.camel = camel;
    }

    public void moveAndAnnounce(Exchange exchange) {
        Delivery delivery = LoadEndpoint.delivery(exchange);
        LoadResult settled = Steps.body(exchange, LoadResult.class);
        if (delivery.claim() != null) {
            delivery.claim().archive(settled.load());
        }
        announce(settled);
    }

    void announce(LoadResult settled) {
        LoadRecord load = settled.load();
        loader.troubles().clear(load.receipt().feed());
        loader.listeners().forEach(listener -> listener.settled(settled));
        if (load.id() != LoadRecord.DRY_RUN) {
            camel.getRoutes().stream()
                    .filter(route -> route.getEndpoint().getEndpointBaseUri().equals("direct://load-finished"))
                    .findFirst()
                    .ifPresent(route -> tell(route, load));
        }
    }

    private static void tell(Route listener, LoadRecord load) {
        Exchange exchange = listener.getEndpoint().createExchange();
        Map<String, Object> headers = exchange.getMessage().getHeaders();
        headers.putAll(Map.of(
                "feed",
                load.receipt().feed(),
                "file",
                load.receipt().name(),
                "load_id",
                load.id(),
                "status",
                load.status().label(),
                "error",
                Objects.toString(load.error(), ""),
                "summary",
                load.counts().summary()));
        exchange.getMessage().setBody(LoadJson.of(load));
        try {
            listener.getConsumer().getProcessor().process(exchange);
            Steps.throwFailure(exchange);
        } catch (Exception failure) {
            LOG.warn(
                    "the route from direct:load-finished failed for load {}: {}",
                    load.id(),
                    Secrets.hide(String.valueOf(failure.getMessage())));
        }
    }
}
