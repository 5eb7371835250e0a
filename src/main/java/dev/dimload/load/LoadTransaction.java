package dev.dimload.load;

import static java.util.Objects.requireNonNull;

import dev.dimload.history.Outcome;
import dev.dimload.inbox.ArchivedNames;
import dev.dimload.inbox.Claim;
import dev.dimload.inbox.FileContent;
import dev.dimload.inbox.Inbox;
import dev.dimload.inbox.Reports;
import dev.dimload.ledger.Counts;
import dev.dimload.ledger.Ledger;
import dev.dimload.ledger.LoadRecord;
import dev.dimload.ledger.Receipt;
import dev.dimload.ledger.Status;
import dev.dimload.problem.Outage;
import dev.dimload.problem.Problem;
import dev.dimload.problem.Problems;
import dev.dimload.problem.Refusal;
import dev.dimload.source.TextEnd;
import dev.dimload.value.MessageText;
import dev.dimload.warehouse.Session;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.LongConsumer;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Opens a load's ledger entry and closes it: the load commits whole, or is rolled back and entered as failed. */
public final class LoadTransaction {
    private static final Logger LOG = LoggerFactory.getLogger(LoadTransaction.class);
    private static final Set<Outcome> EXPLAIN_FAILURE = EnumSet.of(Outcome.REJECTED, Outcome.FIXED, Outcome.DUPLICATE);

    /** A sender that has ended its last line this many times running is taken always to do so. */
    private static final int FILES_FOR_A_HABIT = 5;

    private final long started = System.nanoTime();
    private final Session session;
    private final Delivery delivery;
    private final Ledger ledger;
    private final @Nullable Reports reports;
    private final Load load;
    private @Nullable FileContent content;
    private @Nullable Refusal unreadable;
    private List<Path> published = List.of();

    /** The session must hold the feed's lock. */
    public LoadTransaction(Session session, Delivery delivery, Inbox inbox, LongConsumer progress) {
        this.session = session;
        this.delivery = delivery;
        this.ledger = new Ledger(session);
        // Hashing a large file takes long enough for a server to end a transaction that idles.
        session.rollback();
        try {
            content = delivery.file() == null ? null : FileContent.of(delivery.file());
        } catch (Refusal refusal) {
            unreadable = refusal;
        }
        Ledger.Ticket ticket =
                ledger.open(delivery.feed().name(), delivery.options().dryRun());
        this.reports = delivery.options().dryRun() ? null : new Reports(inbox, ticket.id(), delivery.file());
        this.load = new Load(session, delivery, ticket, receipt(ticket), reports, progress);
    }

    public Load load() {
        return load;
    }

    /** Runs the work and settles it. An {@link Outage} or a {@link WrongSetup} settles nothing, and is thrown. */
    public LoadResult around(Runnable work) {
        try {
            if (unreadable != null) {
                throw unreadable;
            }
            session.tuneForBatches();
            work.run();
            load.checkRunning();
            return load.isSkipped() ? skip() : keep();
        } catch (RuntimeException | Error failure) {
            load.closeReading();
            LOG.debug("load {} stopped", load.id(), failure);
            Problem problem = Problems.explain(failure);
            if (problem instanceof Refusal refusal) {
                return fail(refusal);
            }
            throw problem;
        } finally {
            load.closeReading();
            if (reports != null) {
                reports.discard();
            }
        }
    }

    private LoadResult keep() {
        checkUnchanged();
        checkNotCutShort();
        load.tally().firstReject().ifPresent(reject -> load.note("the first bad row is at %s", reject));
        publish(outcome -> true);
        LoadResult settled = new LoadResult(
                record(Status.LOADED, null, load.tally().counts(), load.notes()),
                load.tally().sample());
        if (delivery.options().dryRun()) {
            session.update("set constraints all immediate");
        } else {
            ledger.insertSample(load.id(), settled.sample());
        }
        return close(settled);
    }

    private LoadResult skip() {
        session.rollback();
        checkUnchanged();
        return close(new LoadResult(record(Status.SKIPPED, null, Counts.NONE, List.of()), List.of()));
    }

    private LoadResult fail(Refusal refusal) {
        session.rollback();
        published.forEach(report -> report.toFile().delete());
        published = List.of();
        checkUnchanged();
        publish(EXPLAIN_FAILURE::contains);
        long rejected = load.tally().of(Outcome.REJECTED);
        Counts counts = new Counts(rejected, Map.of(Outcome.REJECTED, rejected));
        String error = MessageText.line(load.receipt().name() + ": " + load.explain(refusal));
        return close(new LoadResult(record(Status.FAILED, error, counts, List.of()), List.of()));
    }

    /** The ledger entry is the last statement, so it fails, and is missed, if anything before it did. */
    private LoadResult close(LoadResult settled) {
        if (delivery.options().dryRun()) {
            session.rollback();
        } else {
            ledger.insert(settled.load());
            session.commit();
        }
        return settled;
    }

    private void checkNotCutShort() {
        if (load.textEnd() instanceof TextEnd.InValue cut
                && !delivery.options().force()
                && ledger.allEndedTheirLines(delivery.feed().name(), FILES_FOR_A_HABIT)) {
            throw new Refusal(
                    "line %d stops at %s with no line end, though the feed's last %d files all had one, so the value may be cut short; send the file again, or if it is whole, add the line end or load it with --force"
                            .formatted(cut.line(), MessageText.value(cut.value()), FILES_FOR_A_HABIT));
        }
    }

    private void checkUnchanged() {
        if (content != null && !content.isStillIn(requireNonNull(delivery.file()))) {
            if (delivery.claim() != null) {
                throw new Outage(delivery.name() + " is still being written");
            }
            content = null;
            throw new Refusal("the file changed while it was read; load it when it is complete");
        }
    }

    private void publish(Predicate<Outcome> wanted) {
        if (reports != null) {
            published = reports.publish(wanted);
        }
    }

    private LoadRecord record(Status status, @Nullable String error, Counts counts, List<String> notes) {
        List<String> all = Stream.concat(notes.stream(), published.stream().map(report -> "report: " + report))
                .map(MessageText::line)
                .toList();
        return new LoadRecord(
                load.id(),
                load.receipt(),
                status,
                error,
                status == Status.SKIPPED ? null : load.effective(),
                (status == Status.LOADED && content != null) ? load.textEnd().equals(TextEnd.LINE_END) : null,
                counts,
                all,
                status == Status.FAILED,
                load.ticket().now(),
                Duration.ofNanos(System.nanoTime() - started));
    }

    private Receipt receipt(Ledger.Ticket ticket) {
        String feed = delivery.feed().name();
        if (ArchivedNames.mayBeOne(delivery.name())) {
            // The load that gave it this name may be one of the feed's former name.
            TrackedTable.follow(session, delivery.feed());
        }
        Optional<LoadRecord> earlier = ArchivedNames.loadOf(ledger, feed, delivery.name());
        Optional<LoadRecord> retried = earlier.filter(LoadRecord::keepsPlace);
        Instant arrival = retried.filter(any -> !delivery.options().again())
                .map(first -> first.receipt().arrivedAt())
                .orElse(ticket.arrival());
        Claim claim = delivery.claim();
        return new Receipt(
                feed,
                earlier.map(first -> first.receipt().name()).orElse(delivery.name()),
                claim == null ? null : claim.id(),
                content == null ? 0 : content.size(),
                content == null ? null : content.hash(),
                content == null ? null : content.unpackedHash(),
                delivery.options().asOf(),
                arrival,
                retried.map(LoadRecord::id).orElse(null));
    }
}
