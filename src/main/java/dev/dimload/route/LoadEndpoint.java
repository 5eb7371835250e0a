package dev.dimload.route;

import static java.util.Objects.requireNonNull;

import dev.dimload.action.erase.InputKeeper;
import dev.dimload.feed.file.Feeds;
import dev.dimload.load.Delivery;
import dev.dimload.load.LoadResult;
import dev.dimload.load.Pause;
import dev.dimload.load.RunningLoads;
import dev.dimload.problem.Outage;
import dev.dimload.problem.Refusal;
import dev.dimload.problem.WrongSetup;
import dev.dimload.route.step.AfterCommit;
import dev.dimload.route.step.Steps;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.function.Supplier;
import org.apache.camel.Exchange;
import org.apache.camel.InvalidPayloadException;
import org.apache.camel.RuntimeCamelException;
import org.apache.camel.builder.RouteBuilder;
import org.apache.camel.support.SynchronizationAdapter;
import org.apache.commons.io.FilenameUtils;

/** {@code direct:load-FEED}, which takes a {@link Delivery} from dimload itself, or a file's content from a user's route. */
public final class LoadEndpoint extends RouteBuilder {
    private static final String DELIVER = "direct:dimload-deliver";
    private static final String FEED = "dimload.feed";
    private static final Duration RETRY_AFTER = Duration.ofSeconds(1);

    private final Supplier<Feeds> feeds;
    private final RunningLoads running;
    private final AfterCommit afterCommit;
    private final boolean patient;

    /** A {@code patient} service holds content from users' own routes through an outage. */
    public LoadEndpoint(Supplier<Feeds> feeds, RunningLoads running, AfterCommit afterCommit, boolean patient) {
        this.feeds = feeds;
        this.running = running;
        this.afterCommit = afterCommit;
        this.patient = patient;
    }

    public static String uri(String feed) {
        return "direct:load-" + feed;
    }

    /** Through {@code enrich}, so that the sender keeps its own message. */
    public static RouteBuilder of(String feed) {
        return new RouteBuilder() {
            @Override
            public void configure() {
                errorHandler(noErrorHandler());
                from(uri(feed))
                        .routeId("dimload-enter-" + feed)
                        .setProperty(FEED, () -> feed)
                        .enrich(DELIVER, Steps.merging(LoadEndpoint::answer));
            }
        };
    }

    @Override
    public void configure() {
        errorHandler(noErrorHandler());
        from(DELIVER)
                .routeId("dimload-deliver")
                .policy(Steps.around(this::deliver))
                .to(LoadRoutes.LOAD);
    }

    private void deliver(Exchange exchange, Runnable load) {
        if (exchange.getMessage().getBody() instanceof Delivery delivery) {
            holdingFeed(exchange, delivery, load);
        } else {
            deliverContent(exchange, load);
        }
        afterCommit.announce(Steps.body(exchange, LoadResult.class));
    }

    /** Through a file of its own, since a load may read twice, and must not hold the content in memory. */
    private void deliverContent(Exchange exchange, Runnable load) {
        String feed = requireNonNull(exchange.getProperty(FEED, String.class));
        String name =
                FilenameUtils.getName(exchange.getMessage().getHeader(Exchange.FILE_NAME, "unnamed", String.class));
        Path file = spool(exchange);
        while (true) {
            // The feed is looked up anew for each try, since the content may be waiting for its file to be mended.
            Delivery delivery = new Delivery(feeds.get().rowFeed(feed), name, file, null, Delivery.Options.NONE);
            try {
                holdingFeed(exchange, delivery, load);
                return;
            } catch (Outage | WrongSetup problem) {
                if (!patient || running.isStopping()) {
                    throw problem;
                }
                afterCommit.blocked().report(feed, problem);
                Pause.of(RETRY_AFTER);
            }
        }
    }

    private void holdingFeed(Exchange exchange, Delivery delivery, Runnable load) {
        running.holding(delivery.feed().name(), session -> {
            exchange.setProperty(Steps.SESSION, session);
            exchange.getMessage().setBody(delivery);
            InputKeeper keeper = new InputKeeper(afterCommit.keptInputs(session, delivery.feed()));
            try {
                load.run();
            } finally {
                keeper.tryToArchiveCopies();
            }
        });
    }

    private static Path spool(Exchange exchange) {
        try {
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
            return file;
        } catch (IOException | InvalidPayloadException e) {
            throw new RuntimeCamelException(e);
        }
    }

    /** A user's route gets an exception if its file fails. */
    private static void answer(Exchange sent, Exchange loaded) {
        String error = Steps.body(loaded, LoadResult.class).load().error();
        if (error != null && !(sent.getMessage().getBody() instanceof Delivery)) {
            Refusal refusal = new Refusal(error);
            refusal.setStackTrace(new StackTraceElement[0]);
            sent.setException(refusal);
        }
    }
}
