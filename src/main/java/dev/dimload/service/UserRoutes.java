package dev.dimload.service;

import static java.util.stream.Collectors.joining;

import dev.dimload.feed.file.Feeds;
import dev.dimload.load.BlockedFeeds;
import dev.dimload.load.Pause;
import dev.dimload.problem.Problems;
import dev.dimload.problem.Secrets;
import dev.dimload.problem.WrongSetup;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import org.apache.camel.CamelContext;
import org.apache.camel.Endpoint;
import org.apache.camel.Route;
import org.apache.camel.component.direct.DirectComponent;
import org.apache.camel.component.direct.DirectEndpoint;
import org.apache.camel.component.quartz.QuartzEndpoint;
import org.apache.camel.component.seda.SedaEndpoint;
import org.apache.camel.support.AsyncProcessorConverterHelper;
import org.apache.camel.support.PluginHelper;
import org.apache.camel.support.ResourceHelper;
import org.apache.camel.support.ScheduledPollConsumer;
import org.apache.camel.support.ScheduledPollEndpoint;
import org.apache.commons.lang3.exception.ExceptionUtils;

/** The plain Camel routes of {@code routes/*.camel.yaml}. */
public final class UserRoutes {

    /** How long a single round leaves a timer, a queue or the like to deliver. */
    private static final Duration EVENTS_WINDOW = Duration.ofSeconds(2);

    /** How long a source may take to finish the file in hand when dimload stops. */
    private static final Duration STOP_PATIENCE = Duration.ofSeconds(10);

    /** Camel would wait half a minute for a feed whose name is mistyped. */
    private static final Duration DIRECT_PATIENCE = Duration.ofSeconds(3);

    private final CamelContext camel;
    private final Engine.Mode mode;
    private final BlockedFeeds blocked;
    private final List<Route> routes = new CopyOnWriteArrayList<>();

    UserRoutes(CamelContext camel, Engine.Mode mode, BlockedFeeds blocked) {
        this.camel = camel;
        this.mode = mode;
        this.blocked = blocked;
    }

    public static List<Path> files(Path folder) {
        return Arrays.stream(Objects.requireNonNullElse(folder.toFile().list(), new String[0]))
                .filter(name -> !name.startsWith(".") && Feeds.CAMEL_ROUTES.matches(name))
                .sorted()
                .map(folder::resolve)
                .toList();
    }

    /** Adds them to a running context, after dimload's own. */
    void add(Path folder) {
        List<Path> files = files(folder);
        if (files.isEmpty()) {
            return;
        }
        if (mode != Engine.Mode.SERVICE) {
            CamelSettings.addQuartz(camel).setAutoStartScheduler(false);
        }
        camel.getComponent("direct", DirectComponent.class).setTimeout(DIRECT_PATIENCE.toMillis());
        camel.addRoutePolicyFactory((context, id, definition) ->
                id.startsWith("dimload-") ? null : new UserRouteWatch("route " + id, blocked, this::adapt));
        for (Path file : files) {
            try {
                String stem = String.valueOf(file.getFileName()).replaceFirst("(?i)\\.camel\\.ya?ml$", "");
                String name = stem.replace('.', '_') + ".camel.yaml";
                PluginHelper.getRoutesLoader(camel).loadRoutes(ResourceHelper.fromString(name, Files.readString(file)));
            } catch (Exception e) {
                String cause = ExceptionUtils.getRootCauseMessage(e)
                        .lines()
                        .filter(line -> !line.startsWith("    "))
                        .collect(joining(" "));
                throw new WrongSetup(file.getFileName() + ": " + Secrets.hide(cause), e);
            }
        }
    }

    /** One poll of each route that polls or has a schedule, and a moment for those that wait for events. */
    void pollOnce() {
        for (Route route : routes) {
            if (route.getConsumer() instanceof ScheduledPollConsumer consumer) {
                consumer.run();
            } else if (route.getEndpoint() instanceof QuartzEndpoint) {
                // Its watch has told of a failure.
                AsyncProcessorConverterHelper.convert(route.getConsumer().getProcessor())
                        .processAsync(route.getEndpoint().createExchange())
                        .join();
            }
        }
        if (routes.stream()
                .anyMatch(route ->
                        !(route.getConsumer() instanceof ScheduledPollConsumer) && !isInternal(route.getEndpoint()))) {
            Pause.of(EVENTS_WINDOW);
        }
        while (camel.isStarted()
                && routes.stream()
                        .anyMatch(route -> camel.getInflightRepository().size(route.getId()) > 0)) {
            Pause.of(Duration.ofMillis(50));
        }
    }

    /** A load that is rolled back would look to its sender like a file that failed, so these get time to finish. */
    void stopSources() {
        for (Route route : routes) {
            try {
                if (!isInternal(route.getEndpoint())) {
                    camel.getRouteController().stopRoute(route.getId(), STOP_PATIENCE.toSeconds(), TimeUnit.SECONDS);
                }
            } catch (Exception e) {
                blocked.report("route " + route.getId(), Problems.explain(e));
            }
        }
    }

    /** A single command starts no source of a user's, but still tells a listener of its loads. */
    private void adapt(Route route) {
        routes.add(route);
        if (mode == Engine.Mode.COMMAND && !isInternal(route.getEndpoint())) {
            route.setAutoStartup(false);
        } else if (mode == Engine.Mode.ONCE && route.getEndpoint() instanceof ScheduledPollEndpoint polled) {
            polled.setStartScheduler(false);
        }
    }

    private static boolean isInternal(Endpoint endpoint) {
        return endpoint instanceof DirectEndpoint || endpoint instanceof SedaEndpoint;
    }
}
