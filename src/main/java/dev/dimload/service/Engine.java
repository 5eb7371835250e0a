package dev.dimload.service;

import static java.util.Objects.requireNonNull;

import dev.dimload.action.keep.KeptInputs;
import dev.dimload.action.keep.Prune;
import dev.dimload.action.replay.Differences;
import dev.dimload.action.replay.Replay;
import dev.dimload.action.status.RunState;
import dev.dimload.feed.RowFeed;
import dev.dimload.feed.file.Feeds;
import dev.dimload.inbox.Inboxes;
import dev.dimload.load.BlockedFeeds;
import dev.dimload.load.Delivery;
import dev.dimload.load.FileLoad;
import dev.dimload.load.LoadListener;
import dev.dimload.load.Pause;
import dev.dimload.load.Reloader;
import dev.dimload.load.RunningLoads;
import dev.dimload.problem.Problem;
import dev.dimload.problem.Problems;
import dev.dimload.problem.WrongSetup;
import dev.dimload.route.LoadEndpoint;
import dev.dimload.route.LoadRoutes;
import dev.dimload.route.step.AfterCommit;
import dev.dimload.route.step.Steps;
import dev.dimload.warehouse.Session;
import dev.dimload.warehouse.server.Database;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.Function;
import org.apache.camel.CamelContext;
import org.apache.camel.ProducerTemplate;
import org.apache.camel.PropertyBindingException;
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

    private final Database database;
    private final AtomicReference<Feeds.Reload> feedFiles;
    private final Inboxes inboxes;
    private final RunningLoads running;
    private final BlockedFeeds blocked = new BlockedFeeds();
    private final Main main = new Main();
    private final CamelContext camel;
    private final AfterCommit afterCommit;
    private final FeedRoutes feedRoutes;
    private final UserRoutes userRoutes;
    private final ProducerTemplate template;
    private final RunStateKeeper runState;
    private volatile boolean hasPolled;

    private Engine(Path home, Database database, Feeds feeds, Mode mode, LoadListener listener) {
        this.database = database;
        this.feedFiles = new AtomicReference<>(new Feeds.Reload(feeds, List.of()));
        this.inboxes = new Inboxes(home, database);
        this.running = new RunningLoads(database);
        this.runState = new RunStateKeeper(this::feeds, blocked, inboxes);
        CamelSettings.apply(main, home);
        new LoadRoutes(this::feeds, inboxes, running, listener)
                .withBranches()
                .forEach(main.configure()::addRoutesBuilder);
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
        afterCommit = new AfterCommit(camel, inboxes, blocked, listener);
        feedRoutes = new FeedRoutes(this::feeds, inboxes, running, afterCommit, mode);
        userRoutes = new UserRoutes(camel, mode, blocked);
    }

    public static Engine start(Path home, Database database, Feeds feeds, Mode mode, LoadListener listener) {
        Engine engine = new Engine(home, database, feeds, mode, listener);
        try {
            engine.addRoutes(home, mode);
            return engine;
        } catch (Exception e) {
            engine.close();
            throw Problems.explain(e);
        }
    }

    private void addRoutes(Path home, Mode mode) throws Exception {
        camel.addRoutes(new LoadEndpoint(this::feeds, running, afterCommit, mode == Mode.SERVICE));
        if (mode == Mode.SERVICE) {
            CamelSettings.startQuartz(camel);
        }
        // Listeners come before the polls, so that they miss no load.
        feedRoutes.addLoadEndpoints();
        userRoutes.add(home.resolve("routes"));
        feedRoutes.align();
        if (mode == Mode.SERVICE) {
            hasPolled = true;
            runState.renew();
            camel.addRoutes(new UpkeepRoutes(feedFiles, feedRoutes, blocked, this::prune, runState));
        }
    }

    /** Those in force, which a service reads again every second. */
    public Feeds feeds() {
        return feedFiles().feeds();
    }

    /** The same, with the mistakes that kept other definitions out. */
    public Feeds.Reload feedFiles() {
        return requireNonNull(feedFiles.get());
    }

    public RunState runState() {
        return runState.state(true);
    }

    public Database database() {
        return database;
    }

    public Inboxes inboxes() {
        return inboxes;
    }

    public BlockedFeeds blocked() {
        return blocked;
    }

    public boolean isBusy(String feed) {
        return running.isBusy(feed);
    }

    List<String> interrupted() {
        return feedRoutes.interrupted();
    }

    public CamelContext camel() {
        return camel;
    }

    /** Returns when the load is in the ledger, and the listener has heard how it ended. Throws a {@link Problem} where it must wait. */
    public void load(Delivery delivery) {
        Steps.throwFailure(template.send(
                LoadEndpoint.uri(delivery.feed().name()),
                exchange -> exchange.getMessage().setBody(delivery)));
    }

    /** {@code progress} is told of each file as its turn comes. */
    public Differences replay(RowFeed feed, Replay.Options options, Consumer<String> progress) {
        return running.with(feed.name(), session -> {
            Reloader reloader = new Reloader(session, load -> sendRows(session, load), running::isStopping);
            return new Replay(session, feeds(), afterCommit.keptInputs(session, feed), reloader).run(options, progress);
        });
    }

    /** Runs work on the feed's inputs while nothing loads it. */
    public <T> T withInputs(RowFeed feed, Function<KeptInputs, T> work) {
        return running.with(feed.name(), session -> work.apply(afterCommit.keptInputs(session, feed)));
    }

    /** Tells what was deleted, if anything. */
    public Optional<String> prune(RowFeed feed) {
        return withInputs(feed, inputs -> new Prune(inputs).run());
    }

    private void sendRows(Session session, FileLoad load) {
        Steps.throwFailure(template.send(LoadRoutes.ROWS, exchange -> {
            exchange.setProperty(Steps.SESSION, session);
            exchange.setProperty(Steps.LOAD, load);
        }));
    }

    /** Loads what is waiting, dimensions first. What must go on waiting is left in {@link #blocked}. */
    public void pollOnce() {
        hasPolled = true;
        userRoutes.pollOnce();
        feedRoutes.pollAll(feed -> load(Delivery.ofQuery(feed, Delivery.Options.NONE)));
    }

    /** Rolls back the loads in hand, whose files wait for the next start. */
    @Override
    public synchronized void close() {
        if (hasPolled) {
            runState.end();
        }
        userRoutes.stopSources();
        Instant deadline = Instant.now().plus(STOP_PATIENCE);
        blocked.mute();
        while (!running.stop() && Instant.now().isBefore(deadline)) {
            Pause.of(Duration.ofMillis(100));
        }
        main.stop();
    }
}
