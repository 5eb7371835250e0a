package dev.dimload.route.step;

import static java.util.Objects.requireNonNull;

import dev.dimload.action.erase.InputKeeper;
import dev.dimload.action.keep.KeptInputs;
import dev.dimload.feed.RowFeed;
import dev.dimload.feed.Source;
import dev.dimload.inbox.Claim;
import dev.dimload.inbox.Inbox;
import dev.dimload.inbox.Inboxes;
import dev.dimload.inbox.WaitingFiles;
import dev.dimload.ledger.Ledger;
import dev.dimload.load.BlockedFeeds;
import dev.dimload.load.Delivery;
import dev.dimload.load.LoadResult;
import dev.dimload.load.RunningLoads;
import dev.dimload.problem.Outage;
import dev.dimload.warehouse.Session;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.apache.camel.Exchange;
import org.apache.camel.component.file.GenericFile;
import org.apache.camel.component.file.GenericFileEndpoint;
import org.apache.camel.component.file.GenericFileOperations;
import org.apache.camel.component.file.GenericFileProcessStrategy;

/**
 * What Camel File does around each file: claim it under the feed's lock, and afterwards archive it or give it back. The
 * stock strategies overwrite when they move, and cannot tell an outage from a bad file.
 */
public final class ClaimThenArchive implements GenericFileProcessStrategy<File> {
    private static final String DELIVERY = "dimload.delivery";

    private final String name;
    private final Supplier<RowFeed> feed;
    private final WaitingFiles waiting;
    private final Inbox inbox;
    private final RunningLoads running;
    private final BlockedFeeds blocked;
    private final AfterCommit afterCommit;
    private final BooleanSupplier prerequisitesFirst;
    private Turn turn = Turn.NEXT_FILE;

    /** What may happen next in a poll. */
    private enum Turn {
        NEXT_FILE,
        /** A file could not be dealt with, and none may overtake it. */
        WAIT,
        /** Another instance has been at the folder, so the listing is out of date. */
        LIST_AGAIN
    }

    /** {@code prerequisitesFirst} loads what this feed's files depend on, and tells whether they may follow. */
    public ClaimThenArchive(
            String name,
            Supplier<RowFeed> feed,
            Inboxes inboxes,
            RunningLoads running,
            AfterCommit afterCommit,
            BooleanSupplier prerequisitesFirst) {
        this.name = name;
        this.feed = feed;
        this.waiting = inboxes.waiting(name);
        this.inbox = inboxes.of(name);
        this.running = running;
        this.blocked = afterCommit.blocked();
        this.afterCommit = afterCommit;
        this.prerequisitesFirst = prerequisitesFirst;
    }

    public static Delivery delivery(Exchange exchange) {
        return requireNonNull(exchange.getProperty(DELIVERY, Delivery.class));
    }

    /** Starts a poll, and gives the files that it may take. */
    List<Path> list() {
        turn = Turn.NEXT_FILE;
        List<Path> ready = waiting.ready(feed.get());
        if (ready.isEmpty()
                && blocked.of(name).isPresent()
                && !running.isBusy(name)
                && waiting.files(feed.get()).isEmpty()) {
            blocked.clear(name);
        }
        return ready;
    }

    boolean mustListAgain() {
        return turn == Turn.LIST_AGAIN;
    }

    @Override
    public boolean begin(
            GenericFileOperations<File> operations,
            GenericFileEndpoint<File> folder,
            Exchange exchange,
            GenericFile<File> file) {
        if (turn != Turn.NEXT_FILE) {
            return false;
        }
        turn = Turn.WAIT;
        blocked.catching(name, () -> {
            if (!running.isStopping() && prerequisitesFirst.getAsBoolean()) {
                exchange.setProperty(Steps.SESSION, running.lock(name));
                RowFeed definition = feed.get();
                claim(file.getFile().toPath(), definition.source())
                        .ifPresent(claim -> exchange.setProperty(DELIVERY, Delivery.ofClaim(definition, claim)));
            }
        });
        return exchange.getProperty(DELIVERY) != null;
    }

    /** The load is in the ledger, as loaded, skipped or failed. */
    @Override
    public void commit(
            GenericFileOperations<File> operations,
            GenericFileEndpoint<File> folder,
            Exchange exchange,
            GenericFile<File> file) {
        LoadResult result = Steps.body(exchange, LoadResult.class);
        blocked.catching(name, () -> {
            Claim claim = requireNonNull(delivery(exchange).claim());
            KeptInputs inputs = afterCommit.keptInputs(
                    Steps.session(exchange), delivery(exchange).feed());
            InputKeeper.Scrubbed load = new InputKeeper(inputs).scrub(result.load(), claim.file());
            claim.archive(load.stored());
            afterCommit.announce(new LoadResult(load.told(), result.sample()));
            turn = Turn.NEXT_FILE;
        });
        unlock(exchange);
    }

    /** The load was not entered, because of an outage or a wrong setup. */
    @Override
    public void rollback(
            GenericFileOperations<File> operations,
            GenericFileEndpoint<File> folder,
            Exchange exchange,
            GenericFile<File> file) {
        blocked.catching(name, () -> {
            giveBack(Steps.session(exchange), delivery(exchange));
            Steps.throwFailure(exchange);
        });
        unlock(exchange);
    }

    @Override
    public void abort(
            GenericFileOperations<File> operations,
            GenericFileEndpoint<File> folder,
            Exchange exchange,
            GenericFile<File> file) {
        unlock(exchange);
    }

    @Override
    public void prepareOnStartup(GenericFileOperations<File> operations, GenericFileEndpoint<File> folder) {}

    private Optional<Claim> claim(Path file, Source source) {
        List<Claim> left = waiting.claims();
        Optional<Claim> own =
                left.stream().filter(claim -> claim.file().equals(file)).findFirst();
        if (own.isPresent()) {
            return own.filter(claim -> waiting.readyIn(claim, source).isZero());
        }
        if (!left.isEmpty() || Files.notExists(file)) {
            turn = Turn.LIST_AGAIN;
            return Optional.empty();
        }
        return waiting.isReady(file, source) ? Claim.take(inbox, file) : Optional.empty();
    }

    /** The file goes back where its owner can see it, but only while the lock is held and the ledger says it did not commit. */
    private static void giveBack(Session session, Delivery delivery) {
        Claim claim = requireNonNull(delivery.claim());
        try {
            session.rollback();
            if (new Ledger(session).ofClaim(claim.id()).isEmpty()) {
                claim.giveBack(delivery.feed().source().doneFile());
            }
        } catch (Outage connectionLost) {
            claim.release();
        }
    }

    private void unlock(Exchange exchange) {
        if (exchange.removeProperty(Steps.SESSION) instanceof Session session) {
            running.unlock(session);
        }
    }
}
