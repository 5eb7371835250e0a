package dev.dimload.route;

import dev.dimload.inbox.Claim;
import dev.dimload.ledger.Ledger;
import dev.dimload.ledger.LoadRecord;
import dev.dimload.load.Delivery;
import dev.dimload.load.LoadResult;
import dev.dimload.load.LoadTransaction;
import dev.dimload.load.TableLoad;
import dev.dimload.problem.Outage;
import dev.dimload.problem.Refusal;
import dev.dimload.problem.WrongSetup;
import dev.dimload.service.Loader;
import dev.dimload.service.Pause;
import dev.dimload.warehouse.Session;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import org.apache.camel.Exchange;

/** Runs a load's steps in one transaction under the feed's lock, and leaves how it ended as the body. */
final class OneTransaction implements BiConsumer<Exchange, Runnable> {
    private static final Duration RETRY_AFTER = Duration.ofSeconds(1);
    /** High enough that a host that keeps being restarted does not fail a good file. */
    private static final int MOST_CRASHES = 10;

    private final Loader loader;
    private final boolean patient;

    OneTransaction(Loader loader, boolean patient) {
        this.loader = loader;
        this.patient = patient;
    }

    @Override
    public void accept(Exchange exchange, Runnable steps) {
        Session held = exchange.getProperty(Steps.SESSION, Session.class);
        LoadResult settled = held != null ? settle(held, exchange, steps) : settleAlone(exchange, steps);
        exchange.getMessage().setBody(settled);
    }

    private LoadResult settleAlone(Exchange exchange, Runnable steps) {
        String feed = LoadEndpoint.delivery(exchange).feed().name();
        while (true) {
            try {
                return loader.holding(feed, session -> settle(session, exchange, steps));
            } catch (Outage | WrongSetup unsettled) {
                if (!patient || !LoadEndpoint.isForeign(exchange) || loader.isStopping()) {
                    throw unsettled;
                }
                loader.troubles().report(feed, unsettled);
                Pause.of(RETRY_AFTER);
                LoadEndpoint.redefine(exchange, loader.feed(feed));
            }
        }
    }

    private LoadResult settle(Session session, Exchange exchange, Runnable steps) {
        Delivery delivery = LoadEndpoint.delivery(exchange);
        Claim claim = delivery.claim();
        Optional<LoadRecord> committed = claim == null ? Optional.empty() : new Ledger(session).ofClaim(claim.id());
        if (committed.isPresent()) {
            return new LoadResult(committed.get(), List.of());
        }
        long crashes = claim == null ? 0 : claim.beginAttempt();
        long size = delivery.file() == null ? 0 : delivery.file().toFile().length();
        try {
            LoadTransaction settlement = new LoadTransaction(
                    session,
                    delivery,
                    loader.inbox(delivery.feed().name()),
                    bytes -> loader.listeners().forEach(listener -> listener.progress(delivery, bytes, size)));
            exchange.setProperty(Steps.LOAD, settlement.load());
            return loader.running(
                    settlement.load(),
                    () -> settlement.around(crashes < MOST_CRASHES ? steps : OneTransaction::refuseCrasher));
        } catch (RuntimeException unsettled) {
            if (claim != null) {
                release(session, delivery, claim);
            }
            throw unsettled;
        } finally {
            if (exchange.removeProperty(Steps.TABLE_LOAD) instanceof TableLoad tableLoad) {
                tableLoad.close();
            }
        }
    }

    /** The file goes back where its owner can see it, but only while the lock is held and the ledger says it did not commit. */
    private static void release(Session session, Delivery delivery, Claim claim) {
        try {
            session.rollback();
            if (new Ledger(session).ofClaim(claim.id()).isEmpty()) {
                claim.giveBack(delivery.feed().intake().source().doneFile());
            }
        } catch (Outage connectionLost) {
            claim.release();
        }
    }

    private static void refuseCrasher() {
        throw new Refusal("the process ended " + MOST_CRASHES
                + " times while loading this file; check the machine's memory and its log");
    }
}
