package dev.dimload.route;

import static dev.dimload.route.Steps.computed;
import static dev.dimload.route.Steps.load;

import dev.dimload.fact.FactChunk;
import dev.dimload.fact.FactGroup;
import dev.dimload.fact.FactLoad;
import dev.dimload.service.Loader;
import org.apache.camel.Exchange;
import org.apache.camel.LoggingLevel;
import org.apache.camel.Predicate;
import org.apache.camel.builder.RouteBuilder;

/** A fact load, in the shape of a dimension load. */
public final class FactRoutes extends RouteBuilder {
    static final String FACT = "direct:dimload-fact";
    private static final String CHUNK = "direct:dimload-fact-chunk";
    private static final String LOOKUP = "direct:dimload-fact-lookup";
    private static final String BRANCH = "direct:dimload-fact-branch";

    private final Loader loader;

    public FactRoutes(Loader loader) {
        this.loader = loader;
    }

    @Override
    public void configure() {
        errorHandler(noErrorHandler());

        // spotless:off
        from(FACT).routeId("dimload-fact")
                .setProperty(Steps.TABLE_LOAD, computed(exchange -> new FactLoad(load(exchange), loader.feeds())))
                .loopDoWhile(Steps.unlessFailed(exchange -> facts(exchange).needsPass()))
                    .to(LoadRoutes.ROWS)
                    .split(body()).streaming().stopOnException().to(CHUNK).end()
                .end()
                .filter(exchange -> !load(exchange).isSkipped())
                    .split(computed(exchange -> facts(exchange).lastGroups())).stopOnException().to(BRANCH).end()
                    .process(exchange -> facts(exchange).finish());

        from(CHUNK).routeId("dimload-fact-chunk")
                .policy(Steps.haltOnFailure())
                .enrich(LOOKUP, Steps.merging(FactRoutes::classify))
                .split(body()).stopOnException().to(BRANCH);

        from(LOOKUP).routeId("dimload-fact-lookup")
                .setBody(exchange -> facts(exchange).lookUp(Steps.body(exchange, FactChunk.class)));

        from(BRANCH).routeId("dimload-fact-branch")
                .process(exchange -> facts(exchange).count(Steps.body(exchange, FactGroup.class)))
                .choice()
                    .when(is(FactGroup.Branch.NEW)).to(batch("new-fact"))
                    .when(is(FactGroup.Branch.UPDATED)).to(batch("updated-fact"))
                    .when(is(FactGroup.Branch.UNCHANGED)).to(batch("unchanged-fact"))
                    .when(is(FactGroup.Branch.REJECTED)).log(LoggingLevel.DEBUG, "rejected facts write nothing")
                .end();
        // spotless:on
    }

    private String batch(String branch) {
        return BatchRoute.add(
                this, branch, exchange -> facts(exchange).aggregate(Steps.body(exchange, FactGroup.class)));
    }

    private static Exchange classify(Exchange chunk, Exchange lookup) {
        chunk.getMessage().setBody(FactGroup.of(Steps.body(lookup, FactChunk.class)));
        return chunk;
    }

    private static Predicate is(FactGroup.Branch branch) {
        return exchange -> Steps.body(exchange, FactGroup.class).branch() == branch;
    }

    private static FactLoad facts(Exchange exchange) {
        return Steps.tableLoad(exchange, FactLoad.class);
    }
}
