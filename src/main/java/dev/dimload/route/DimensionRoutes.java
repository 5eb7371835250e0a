package dev.dimload.route;

import static dev.dimload.route.Steps.computed;
import static dev.dimload.route.Steps.load;

import dev.dimload.dimension.load.Branch;
import dev.dimload.dimension.load.Chunk;
import dev.dimload.dimension.load.DimensionLoad;
import dev.dimload.dimension.load.Group;
import dev.dimload.dimension.load.Matches;
import dev.dimload.fact.StarSchema;
import dev.dimload.feed.DimensionFeed;
import dev.dimload.feed.file.Feeds;
import dev.dimload.load.Load;
import dev.dimload.service.Loader;
import java.util.function.Function;
import org.apache.camel.Exchange;
import org.apache.camel.Expression;
import org.apache.camel.LoggingLevel;
import org.apache.camel.Predicate;
import org.apache.camel.builder.RouteBuilder;

/** A dimension load: split into chunks, enrich with the lookup, choose each member's branch, write in batches. */
public final class DimensionRoutes extends RouteBuilder {
    static final String DIMENSION = "direct:dimload-dimension";
    private static final String CHUNK = "direct:dimload-dimension-chunk";
    private static final String LOOKUP = "direct:dimload-dimension-lookup";
    private static final String BRANCH = "direct:dimload-dimension-branch";

    private final Loader loader;

    public DimensionRoutes(Loader loader) {
        this.loader = loader;
    }

    @Override
    public void configure() {
        errorHandler(noErrorHandler());

        // spotless:off
        from(DIMENSION).routeId("dimload-dimension")
                .setProperty(Steps.TABLE_LOAD, computed(exchange -> begin(load(exchange), loader.feeds())))
                .loopDoWhile(Steps.unlessFailed(exchange -> dimension(exchange).needsPass()))
                    .to(LoadRoutes.ROWS)
                    .split(body()).streaming().stopOnException().to(CHUNK).end()
                .end()
                .filter(exchange -> !load(exchange).isSkipped())
                    .split(of(DimensionLoad::repeatedKeys)).streaming().stopOnException().to(CHUNK).end()
                    .split(of(DimensionLoad::unlistedMembers)).streaming().stopOnException().to(CHUNK).end()
                    .split(of(DimensionLoad::lastGroups)).stopOnException().to(BRANCH).end()
                    .process(exchange -> dimension(exchange).finish());

        from(CHUNK).routeId("dimload-dimension-chunk")
                .policy(Steps.haltOnFailure())
                .enrich(LOOKUP, Steps.merging(DimensionRoutes::classify))
                .split(body()).stopOnException().to(BRANCH);

        from(LOOKUP).routeId("dimload-dimension-lookup")
                .setBody(exchange -> dimension(exchange).lookUp(Steps.body(exchange, Chunk.class)));

        from(BRANCH).routeId("dimload-dimension-branch")
                .process(exchange -> dimension(exchange).count(Steps.body(exchange, Group.class)))
                .choice()
                    .when(is(Branch.NEW)).to(batch("new"))
                    .when(is(Branch.INFERRED)).to(batch("inferred"))
                    .when(is(Branch.TYPE_1)).to(batch("type-1"))
                    .when(is(Branch.TYPE_2)).to(batch("type-2"))
                    .when(is(Branch.TYPE_3)).to(batch("type-3"))
                    .when(is(Branch.FIXED)).to(batch("fixed"))
                    .when(is(Branch.DELETED)).to(batch("deleted"))
                    .when(is(Branch.LATE)).to(batch("late"))
                    .when(is(Branch.UNCHANGED)).to(batch("unchanged"))
                    .when(is(Branch.REJECTED)).log(LoggingLevel.DEBUG, "rejected rows are reported, and write nothing")
                .end();
        // spotless:on
    }

    static DimensionLoad begin(Load load, Feeds feeds) {
        StarSchema star = new StarSchema(load.session(), feeds);
        return new DimensionLoad(
                load,
                star.forLoad(
                        (DimensionFeed) load.feed(), load.delivery().options().force()));
    }

    private String batch(String branch) {
        return BatchRoute.add(
                this, branch, exchange -> dimension(exchange).aggregate(Steps.body(exchange, Group.class)));
    }

    private static Exchange classify(Exchange chunk, Exchange lookup) {
        chunk.getMessage()
                .setBody(dimension(chunk).classify(Steps.body(chunk, Chunk.class), Steps.body(lookup, Matches.class)));
        return chunk;
    }

    private static Predicate is(Branch branch) {
        return exchange -> Steps.body(exchange, Group.class).branch() == branch;
    }

    private static Expression of(Function<DimensionLoad, Object> step) {
        return computed(exchange -> step.apply(dimension(exchange)));
    }

    private static DimensionLoad dimension(Exchange exchange) {
        return Steps.tableLoad(exchange, DimensionLoad.class);
    }
}
