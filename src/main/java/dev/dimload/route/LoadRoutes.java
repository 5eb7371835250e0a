package dev.dimload.route;

import static dev.dimload.route.Steps.load;
import static dev.dimload.route.Steps.tableLoad;
import static java.util.Objects.requireNonNull;

import dev.dimload.fact.FactLoad;
import dev.dimload.feed.DimensionFeed;
import dev.dimload.load.ChunkReader;
import dev.dimload.load.Load;
import dev.dimload.load.QueryResult;
import dev.dimload.load.Sources;
import dev.dimload.load.TableLoad;
import dev.dimload.problem.Problems;
import dev.dimload.service.AfterCommit;
import dev.dimload.service.Loader;
import dev.dimload.source.ExpectedHeader;
import dev.dimload.source.Rows;
import dev.dimload.value.MessageText;
import java.io.IOException;
import java.sql.SQLException;
import java.util.Iterator;
import java.util.List;
import org.apache.camel.Exchange;
import org.apache.camel.builder.RouteBuilder;

/** The way of every delivery, whatever its source: one transaction, then the move, then the news. */
public final class LoadRoutes extends RouteBuilder {
    static final String LOAD = "direct:dimload-load";
    static final String ROWS = "direct:dimload-rows";
    private static final String TRANSACTION = "direct:dimload-transaction";

    private static final String QUERY_RESULT = "dimload.queryResult";

    private final Loader loader;
    private final boolean patient;

    /** A {@code patient} service holds content from users' own routes through an outage. */
    public LoadRoutes(Loader loader, boolean patient) {
        this.loader = loader;
        this.patient = patient;
    }

    @Override
    public void configure() {
        // A handled error would let a half-done load go on to commit, so errors travel out to the transaction.
        errorHandler(noErrorHandler());
        AfterCommit aftermath = new AfterCommit(loader, getContext());

        // spotless:off
        from(LOAD).routeId("dimload-load")
                .process(new LoadEndpoint(loader))
                .to(TRANSACTION)
                .process(aftermath::moveAndAnnounce);

        from(TRANSACTION).routeId("dimload-transaction")
                .policy(Steps.around(new OneTransaction(loader, patient)))
                .policy(Steps.around(this::queryFirst))
                .choice()
                    .when(exchange -> load(exchange).feed() instanceof DimensionFeed).to(DimensionRoutes.DIMENSION)
                    .otherwise().to(FactRoutes.FACT)
                .end();

        from(ROWS).routeId("dimload-rows")
                .process(exchange -> load(exchange).beginPass())
                .choice()
                    .when(exchange -> load(exchange).delivery().file() == null).process(this::openQueryResult)
                    .otherwise().process(this::openFile).unmarshal(new RowFormats())
                .end()
                .filter(exchange -> load(exchange).feed().intake().source().transform() != null)
                    .process(this::transform)
                .end()
                .setBody(this::typedChunks);
        // spotless:on
    }

    private void openFile(Exchange exchange) {
        exchange.getMessage().setBody(Sources.file(load(exchange), wanted(exchange)));
    }

    /** A query runs once, before the load's transaction, however many passes the load makes over its rows. */
    private void queryFirst(Exchange exchange, Runnable steps) {
        Load load = load(exchange);
        if (load.delivery().file() != null) {
            steps.run();
            return;
        }
        try (QueryResult result = QueryResult.fetch(
                load, findState(load), loader.inbox(load.feed().name()))) {
            exchange.setProperty(QUERY_RESULT, result);
            steps.run();
        } catch (SQLException | IOException e) {
            throw Problems.explain(e);
        }
    }

    /** Tells the load where its feed stands, which decides {@code :since}, and gives the headers that the feed reads. */
    private List<ExpectedHeader> findState(Load load) {
        TableLoad table = load.feed() instanceof DimensionFeed
                ? DimensionRoutes.begin(load, loader.feeds())
                : new FactLoad(load, loader.feeds());
        table.close();
        return table.wanted();
    }

    private void openQueryResult(Exchange exchange) throws IOException {
        QueryResult result = requireNonNull(exchange.getProperty(QUERY_RESULT, QueryResult.class));
        exchange.getMessage().setBody(result.open(load(exchange), wanted(exchange)));
    }

    private void transform(Exchange exchange) throws SQLException {
        exchange.getMessage()
                .setBody(Sources.transform(load(exchange), Steps.body(exchange, Rows.class), wanted(exchange)));
    }

    private Iterator<?> typedChunks(Exchange exchange) {
        Rows rows = Steps.body(exchange, Rows.class);
        ChunkReader reading = load(exchange).read(rows);
        List<String> ignored = rows.header().unknown(wanted(exchange));
        if (!ignored.isEmpty()) {
            load(exchange).note("ignored, as the feed has no column for them: %s", MessageText.list(ignored));
        }
        return tableLoad(exchange, TableLoad.class).chunks(rows, reading);
    }

    private static List<ExpectedHeader> wanted(Exchange exchange) {
        return tableLoad(exchange, TableLoad.class).wanted();
    }
}
