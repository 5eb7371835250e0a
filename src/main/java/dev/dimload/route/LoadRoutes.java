package dev.dimload.route;

import static dev.dimload.route.Steps.load;
import static dev.dimload.route.Steps.tableLoad;

import dev.dimload.feed.DimensionFeed;
import dev.dimload.load.Reading;
import dev.dimload.load.Sources;
import dev.dimload.load.TableLoad;
import dev.dimload.source.FeedCsv;
import dev.dimload.source.Rows;
import dev.dimload.source.Wanted;
import dev.dimload.value.Shown;
import java.sql.SQLException;
import java.util.Iterator;
import java.util.List;
import org.apache.camel.Exchange;
import org.apache.camel.builder.RouteBuilder;

/** The way of every delivery, whatever its source: one transaction, then the move, then the news. */
final class LoadRoutes extends RouteBuilder {
    static final String LOAD = "direct:dimload-load";
    static final String ROWS = "direct:dimload-rows";
    private static final String TRANSACTION = "direct:dimload-transaction";

    private final Loader loader;
    private final boolean patient;

    /** A {@code patient} service holds content from users' own routes through an outage. */
    LoadRoutes(Loader loader, boolean patient) {
        this.loader = loader;
        this.patient = patient;
    }

    @Override
    public void configure() {
        // A handled error would let a half-done load go on to commit, so errors travel out to the transaction.
        errorHandler(noErrorHandler());
        Aftermath aftermath = new Aftermath(loader, getContext());

        // spotless:off
        from(LOAD).routeId("dimload-load")
                .process(new Entrance(loader))
                .to(TRANSACTION)
                .process(aftermath::moveAndAnnounce);

        from(TRANSACTION).routeId("dimload-transaction")
                .policy(Steps.around(new OneTransaction(loader, patient)))
                .choice()
                    .when(exchange -> load(exchange).feed() instanceof DimensionFeed).to(DimensionRoutes.DIMENSION)
                    .otherwise().to(FactRoutes.FACT)
                .end();

        from(ROWS).routeId("dimload-rows")
                .process(exchange -> load(exchange).beginPass())
                .choice()
                    .when(exchange -> load(exchange).delivery().file() == null).process(this::runQuery)
                    .otherwise().process(this::openFile).unmarshal(new FeedCsv())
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

    private void runQuery(Exchange exchange) throws SQLException {
        exchange.getMessage().setBody(Sources.query(load(exchange), wanted(exchange), loader.database()));
    }

    private void transform(Exchange exchange) throws SQLException {
        exchange.getMessage()
                .setBody(Sources.transform(load(exchange), Steps.body(exchange, Rows.class), wanted(exchange)));
    }

    private Iterator<?> typedChunks(Exchange exchange) {
        Rows rows = Steps.body(exchange, Rows.class);
        Reading reading = load(exchange).read(rows);
        List<String> ignored = rows.header().unknown(wanted(exchange));
        if (!ignored.isEmpty()) {
            load(exchange).note("ignored, as the feed has no column for them: %s", Shown.list(ignored));
        }
        return tableLoad(exchange, TableLoad.class).chunks(rows, reading);
    }

    private static List<Wanted> wanted(Exchange exchange) {
        return tableLoad(exchange, TableLoad.class).wanted();
    }
}
