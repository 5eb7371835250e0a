package dev.dimload.service;

import dev.dimload.feed.FactFeed;
import dev.dimload.feed.Feed;
import dev.dimload.feed.RowFeed;
import dev.dimload.load.Delivery;
import dev.dimload.problem.Problem;
import dev.dimload.problem.Problems;
import dev.dimload.problem.WrongSetup;
import dev.dimload.route.DimensionRoutes;
import dev.dimload.route.FactRoutes;
import dev.dimload.route.LoadEndpoint;
import dev.dimload.route.LoadRoutes;
import dev.dimload.route.Steps;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.apache.camel.CamelContext;
import org.apache.camel.ProducerTemplate;
import org.apache.camel.PropertyBindingException;
import org.apache.camel.builder.RouteBuilder;
import org.apache.camel.main.Main;
import org.apache.commons.lang3.exception.ExceptionUtils;

/** Camel Main, running dimload's routes and the user's. */
public final class Engine implements AutoCloseable {
    private static final Duration STOP_PATIENCE = Duration.ofSeconds(20);

    /** What starts work. */
    public enum Mode {
        /** Only {@link #load}. */
        COMMAND,
        /** Also {@link #pollOnce}. */
        ONCE,
        /** The schedules. */
        SERVICE
    }

    private final Loader loader;
    private final Main main = new Main();
    private final CamelContext camel;
    private final FeedRoutes feedRoutes;
    private final UserRoutes userRoutes;
    private final ProducerTemplate template;

    public Engine(Loader loader, Mode mode) {
        this.loader = loader;
        CamelSettings.apply(main, loader.home());
        sharedRoutes(loader, mode).forEach(main.configure()::addRoutesBuilder);
        try {
            main.start();
        } catch (RuntimeException e) {
            if (ExceptionUtils.indexOfType(e, PropertyBindingException.class) < 0) {
                throw e;
            }
            throw new WrongSetup(
                    "Camel cannot use a setting in application.properties: " + ExceptionUtils.getRootCauseMessage(e),
                    e);
        }
        camel = main.getCamelContext();
        template = camel.createProducerTemplate();
        feedRoutes = new FeedRoutes(loader, camel, mode);
        userRoutes = new UserRoutes(camel, mode, loader.troubles());
        try {
            if (mode == Mode.SERVICE) {
                CamelSettings.startQuartz(camel);
            }
            // Listeners come before the polls, so that they miss no load.
            feedRoutes.addEntrances();
            userRoutes.add(loader.home().resolve("routes"));
            feedRoutes.align();
            if (mode == Mode.SERVICE) {
                camel.addRoutes(new UpkeepRoutes(loader, feedRoutes));
            }
        } catch (Exception e) {
            close();
            throw Problems.explain(e);
        }
    }

    /** The routes that all feeds go through. */
    static List<RouteBuilder> sharedRoutes(Loader loader, Mode mode) {
        List<RouteBuilder> routes =
                new ArrayList<>(List.of(new LoadRoutes(loader, mode == Mode.SERVICE), new DimensionRoutes(loader)));
        if (mode == Mode.SERVICE || loader.feeds().all().stream().anyMatch(FactFeed.class::isInstance)) {
            routes.add(new FactRoutes(loader));
        }
        return routes;
    }

    public CamelContext camel() {
        return camel;
    }

    /** Returns when it is settled, and the listeners have heard how. Throws a {@link Problem} where it cannot be. */
    public void load(Delivery delivery) {
        Steps.throwFailure(template.send(
                LoadEndpoint.uri(delivery.feed().name()),
                exchange -> exchange.getMessage().setBody(delivery)));
    }

    /** Loads what is waiting, dimensions first. What cannot be settled is left in the loader's troubles. */
    public void pollOnce() {
        userRoutes.pollOnce();
        for (Feed feed : loader.feeds().all()) {
            if (feed instanceof RowFeed rows
                    && Schedule.find(feed).filter(Schedule::query).isPresent()) {
                loader.troubles().catching(feed.name(), () -> load(Delivery.ofQuery(rows, Delivery.Options.NONE)));
            } else if (feed instanceof RowFeed rows) {
                feedRoutes.pollSettled(rows);
            }
        }
    }

    /** Rolls back the loads in hand, whose files wait for the next start. */
    @Override
    public synchronized void close() {
        userRoutes.stopSources();
        Instant deadline = Instant.now().plus(STOP_PATIENCE);
        while (!loader.stop() && Instant.now().isBefore(deadline)) {
            Pause.of(Duration.ofMillis(100));
        }
        main.stop();
    }
}
