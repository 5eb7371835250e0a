package dev.dimload.service;

import dev.dimload.feed.Source;
import dev.dimload.inbox.Claim;
import dev.dimload.inbox.Inbox;
import dev.dimload.inbox.WaitingFiles;
import dev.dimload.load.Delivery;
import dev.dimload.problem.Problems;
import dev.dimload.route.Steps;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.apache.camel.Consumer;
import org.apache.camel.Endpoint;
import org.apache.camel.Exchange;
import org.apache.camel.component.file.GenericFile;
import org.apache.camel.spi.PollingConsumerPollStrategy;

/** Decides what each poll of one feed's folder takes. Polls of a feed run one at a time, whoever starts them. */
public final class Poll implements PollingConsumerPollStrategy {
    private static final String POLLED = "dimload.polled";

    private final Loader loader;
    private final String name;
    private final WaitingFiles waiting;
    private final GrownFileRecovery growth;
    private final BooleanSupplier dimensionsFirst;
    private final ReentrantLock polling = new ReentrantLock();
    private final Map<Path, Integer> turns = new HashMap<>();
    private boolean heldUp;

    /** {@code dimensionsFirst} loads what this feed's files depend on, and tells whether they may follow. */
    Poll(Loader loader, String name, GrownFileRecovery growth, BooleanSupplier dimensionsFirst) {
        this.loader = loader;
        this.name = name;
        this.waiting = loader.waiting(name);
        this.growth = growth;
        this.dimensionsFirst = dimensionsFirst;
    }

    public Inbox inbox() {
        return loader.inbox(name);
    }

    /** Lines up the files that are ready, as far as the first that is not: none may overtake that one. */
    @Override
    public boolean begin(Consumer consumer, Endpoint endpoint) {
        polling.lock();
        turns.clear();
        heldUp = loader.isStopping()
                || loader.feeds().find(name).isEmpty()
                || !loader.troubles().catching(name, () -> {
                    growth.check();
                    waiting.files(loader.feed(name)).stream()
                            .takeWhile(this::isReady)
                            .forEach(file -> turns.put(file.getFileName(), turns.size()));
                });
        if (heldUp || (turns.isEmpty() && waiting.claims().isEmpty())) {
            if (!heldUp && isIdle()) {
                loader.troubles().clear(name);
            }
            polling.unlock();
            return false;
        }
        return true;
    }

    @Override
    public void commit(Consumer consumer, Endpoint endpoint, int polledMessages) {
        polling.unlock();
    }

    @Override
    public boolean rollback(Consumer consumer, Endpoint endpoint, int retryCounter, Exception cause) {
        if (polling.isHeldByCurrentThread()) {
            polling.unlock();
        }
        loader.troubles().report(name, Problems.explain(cause));
        return false;
    }

    /** The file's place in this poll, or -1. */
    public int turnOf(Path file) {
        return turns.getOrDefault(file.getFileName(), -1);
    }

    public boolean mayGoOn() {
        heldUp = heldUp || loader.isStopping() || !dimensionsFirst.getAsBoolean();
        return !heldUp;
    }

    /** A file that cannot be settled now holds up the rest of the poll. */
    public void holdingFeed(Exchange exchange, Runnable steps) {
        if (exchange.getMessage().getBody() instanceof GenericFile<?> polled && polled.getFile() instanceof File file) {
            exchange.setProperty(POLLED, file.toPath());
        }
        heldUp |= !loader.troubles()
                .catching(
                        name,
                        () -> loader.holding(name, session -> {
                            exchange.setProperty(Steps.SESSION, session);
                            steps.run();
                            return session;
                        }));
    }

    /**
     * Sets the next delivery as the body, up to and including the polled file. Before it go the claims that were left
     * unsettled, and any earlier file that has appeared since the poll began, as one that another instance gave back.
     */
    public boolean claimNext(Exchange exchange) {
        Optional<Claim> claim = waiting.claims().stream().findFirst();
        if (claim.isPresent()) {
            heldUp |= !waiting.readyIn(claim.get(), source()).isZero();
        } else if (exchange.getProperty(POLLED) instanceof Path polled && Files.exists(polled)) {
            Optional<Path> first = waiting.files(loader.feed(name)).stream().findFirst();
            heldUp |= first.isPresent() && !isReady(first.get());
            claim = first.filter(any -> !heldUp).flatMap(file -> Claim.take(inbox(), file));
            if (first.equals(Optional.of(polled))) {
                exchange.removeProperty(POLLED);
            }
        }
        claim.ifPresent(taken -> exchange.getMessage().setBody(Delivery.ofClaim(loader.feed(name), taken)));
        return claim.isPresent() && !heldUp;
    }

    boolean hasClaims() {
        return !waiting.claims().isEmpty();
    }

    /** Waits until the files that lie there now have settled, as far as they can in this time. False if one has not. */
    boolean awaitSettled(Duration patience) {
        Instant deadline = Instant.now().plus(patience);
        Source source = source();
        List<Path> files = waiting.files(loader.feed(name));
        while (!loader.isStopping()) {
            List<Duration> unsettled = Stream.concat(
                            files.stream().flatMap(file -> waiting.readyIn(file, source).stream()),
                            waiting.claims().stream()
                                    .filter(claim -> !loader.isBusy(name))
                                    .map(claim -> waiting.readyIn(claim, source)))
                    .filter(left -> !left.isZero())
                    .sorted()
                    .toList();
            if (unsettled.isEmpty() || Instant.now().plus(unsettled.get(0)).isAfter(deadline)) {
                return unsettled.isEmpty();
            }
            Pause.of(Collections.min(List.of(unsettled.get(0).plusMillis(1), Duration.ofMillis(200))));
        }
        return false;
    }

    void checkGrowth() {
        growth.check();
    }

    private boolean isIdle() {
        return !loader.isBusy(name)
                && loader.troubles().of(name).isPresent()
                && waiting.files(loader.feed(name)).isEmpty();
    }

    private boolean isReady(Path file) {
        return waiting.readyIn(file, source()).filter(Duration::isZero).isPresent();
    }

    private Source source() {
        return loader.feed(name).intake().source();
    }
}
