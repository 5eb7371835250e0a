package dev.dimload.route;

import static java.util.Objects.requireNonNull;

import dev.dimload.feed.RowFeed;
import dev.dimload.load.Delivery;
import dev.dimload.load.LoadResult;
import dev.dimload.problem.Refusal;
import dev.dimload.service.Loader;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.camel.Exchange;
import org.apache.camel.InvalidPayloadException;
import org.apache.camel.Processor;
import org.apache.camel.builder.RouteBuilder;
import org.apache.camel.support.SynchronizationAdapter;
import org.apache.commons.io.FilenameUtils;

/** Makes a {@link Delivery} of whatever is sent to {@code direct:load-FEED}. */
public final class LoadEndpoint implements Processor {
    private static final String FEED = "dimload.feed";
    private static final String DELIVERY = "dimload.delivery";
    private static final String FOREIGN = "dimload.foreign";

    private final Loader loader;

    LoadEndpoint(Loader loader) {
        this.loader = loader;
    }

    public static String uri(String feed) {
        return "direct:load-" + feed;
    }

    /** The sender keeps its own message, and a user's route gets an exception if the file fails. */
    public static RouteBuilder route(String feed) {
        return new RouteBuilder() {
            @Override
            public void configure() {
                errorHandler(noErrorHandler());
                from(uri(feed))
                        .routeId("dimload-enter-" + feed)
                        .setProperty(FEED, () -> feed)
                        .enrich(LoadRoutes.LOAD, Steps.merging(LoadEndpoint::answer));
            }
        };
    }

    public static Delivery delivery(Exchange exchange) {
        return requireNonNull(exchange.getProperty(DELIVERY, Delivery.class));
    }

    /** For content that waits, perhaps for its feed file to be mended. */
    static void redefine(Exchange exchange, RowFeed feed) {
        Delivery old = delivery(exchange);
        exchange.setProperty(DELIVERY, new Delivery(feed, old.name(), old.file(), old.claim(), old.options()));
    }

    /** Whether a user's route sent it. */
    static boolean isForeign(Exchange exchange) {
        return exchange.getProperty(FOREIGN) != null;
    }

    @Override
    public void process(Exchange exchange) throws IOException, InvalidPayloadException {
        Object body = exchange.getMessage().getBody();
        exchange.setProperty(DELIVERY, body instanceof Delivery delivery ? delivery : spool(exchange));
        // A sender's headers could steer the SQL endpoints.
        exchange.getMessage().removeHeaders("*");
    }

    // To a file of its own, since a load may read twice, and must not hold the content in memory.
    private Delivery spool(Exchange exchange) throws IOException, InvalidPayloadException {
        RowFeed feed = loader.feed(requireNonNull(exchange.getProperty(FEED, String.class)));
        String name =
                FilenameUtils.getName(exchange.getMessage().getHeader(Exchange.FILE_NAME, "unnamed", String.class));
        Path file = Files.createTempFile("dimload-", ".content");
        exchange.getExchangeExtension().addOnCompletion(new SynchronizationAdapter() {
            @Override
            public void onDone(Exchange done) {
                file.toFile().delete();
            }
        });
        try (InputStream content = exchange.getMessage().getMandatoryBody(InputStream.class);
                OutputStream out = Files.newOutputStream(file)) {
            content.transferTo(out);
        }
        exchange.setProperty(FOREIGN, true);
        return new Delivery(feed, name, file, null, Delivery.Options.NONE);
    }

    private static Exchange answer(Exchange sent, Exchange loaded) {
        String error = Steps.body(loaded, LoadResult.class).load().error();
        if (error != null && isForeign(loaded)) {
            Refusal refusal = new Refusal(error);
            refusal.setStackTrace(new StackTraceElement[0]);
            sent.setException(refusal);
        }
        return sent;
    }
}
