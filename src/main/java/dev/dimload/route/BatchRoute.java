package dev.dimload.route;

import static dev.dimload.route.Steps.load;
import static java.util.Objects.requireNonNull;

import dev.dimload.warehouse.Write;
import java.util.List;
import java.util.function.Function;
import org.apache.camel.CamelContext;
import org.apache.camel.Exchange;
import org.apache.camel.builder.RouteBuilder;
import org.apache.camel.component.sql.SqlComponent;
import org.apache.camel.component.sql.SqlConstants;
import org.springframework.jdbc.datasource.SingleConnectionDataSource;

/** The end of a branch: aggregates its rows, and sends each full batch to the branch's SQL endpoint. */
final class BatchRoute {
    private static final String COMPONENT = "dimload-sql";
    private static final String WRITE = "dimload.write";

    private BatchRoute() {}

    /**
     * Gives the route's URI. {@code aggregate} keeps its batch in the load's own state, because Camel's aggregator works
     * outside the transaction and only logs its failures.
     */
    static String add(RouteBuilder routes, String branch, Function<Exchange, List<Write>> aggregate) {
        String uri = "direct:dimload-" + branch;
        // spotless:off
        routes.from(uri).routeId("dimload-" + branch)
                .split(Steps.computed(aggregate::apply)).stopOnException()
                    .choice()
                        .when(exchange -> exchange.getMessage().getBody() instanceof Write.Copy)
                            .process(exchange -> Steps.body(exchange, Write.class).run(load(exchange).session()))
                        .otherwise()
                            .process(BatchRoute::bindArrays)
                            .to(sql(routes.getContext(), branch))
                            .process(BatchRoute::verify);
        // spotless:on
        return uri;
    }

    // Camel SQL under a name of its own, so that users' routes can set up sql: as they like. Names may hold # or :?.
    private static String sql(CamelContext camel, String branch) {
        if (camel.hasComponent(COMPONENT) == null) {
            SqlComponent component = new SqlComponent();
            component.setDataSource(new SingleConnectionDataSource());
            component.setUsePlaceholder(false);
            camel.addComponent(COMPONENT, component);
        }
        return COMPONENT + ":" + branch + "?allowNamedParameters=false";
    }

    private static void bindArrays(Exchange exchange) {
        Write.Arrays write = Steps.body(exchange, Write.Arrays.class);
        exchange.setProperty(WRITE, write);
        exchange.getMessage().setHeader(SqlConstants.SQL_QUERY, write.sql());
        exchange.getMessage()
                .setHeader(
                        SqlConstants.SQL_DATA_SOURCE,
                        new SingleConnectionDataSource(load(exchange).session().connection(), true));
        exchange.getMessage().setBody(write.parameters());
    }

    private static void verify(Exchange exchange) {
        Long written = exchange.getMessage().getHeader(SqlConstants.SQL_UPDATE_COUNT, Long.class);
        requireNonNull(exchange.getProperty(WRITE, Write.Arrays.class)).verify(requireNonNull(written));
    }
}
