package dev.dimload.load;

import static java.util.Objects.requireNonNull;

import dev.dimload.history.Outcome;
import dev.dimload.inbox.Archive;
import dev.dimload.inbox.Claim;
import dev.dimload.inbox.FailureNotes;
import dev.dimload.inbox.FileContent;
import dev.dimload.inbox.Inbox;
import dev.dimload.inbox.InputCopies;
import dev.dimload.inbox.Reports;
import dev.dimload.ledger.Counts;
import dev.dimload.ledger.EffectiveTime;
import dev.dimload.ledger.Inputs;
import dev.dimload.ledger.Ledger;
import dev.dimload.ledger.LoadRecord;
import dev.dimload.ledger.Receipt;
import dev.dimload.ledger.SampledChange;
import dev.dimload.ledger.Status;
import dev.dimload.problem.Outage;
import dev.dimload.problem.Refusal;
import dev.dimload.source.Rows.TextEnd;
import dev.dimload.value.MessageText;
import dev.dimload.warehouse.Session;
import java.nio.file.Path;
import java.time.Duration;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.apache.commons.io.function.Uncheck;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One delivery in one transaction: it commits whole with its ledger entry, or is rolled back and entered as failed. */
public final class LoadTransaction {
    private static final Logger LOG = LoggerFactory.getLogger(LoadTransaction.class);
    private static final Set<Outcome> EXPLAIN_FAILURE = EnumSet.of(Outcome.REJECTED, Outcome.FIXED, Outcome.DUPLICATE);

    /** High enough that a host that keeps being restarted does not fail a good file. */
    private static final int MOST_CRASHES = 10;

    /** A sender that has ended its last line this many times running is taken always to do so. */
    private static final int FILES_FOR_A_HABIT = 5;

    private final long started = System.nanoTime();
    private final Session session;
    private final Delivery delivery;
    private final Ledger ledger;
    private final Inbox inbox;
    private @Nullable FileContent content;
    private InputCopies.@Nullable Copy copy;
    private List<Path> published = List.of();

    /** The session must hold the feed's lock. */
    public LoadTransaction(Session session, Delivery delivery, Inbox inbox) {
        this.session = session;
        this.inbox = inbox;
        this.delivery = delivery;
        this.ledger = new Ledger(session);
    }

    /** Runs the steps and commits. After an {@link Outage} or a {@link WrongSetup}, which are thrown, nothing is entered. */
    public LoadResult run(LoadListener listener, BooleanSupplier stopping, Consumer<FileLoad> steps) {
        Claim claim = delivery.claim();
        Optional<LoadRecord> committed = claim == null ? Optional.empty() : ledger.ofClaim(claim.id());
        if (committed.isPresent()) {
            return new LoadResult(committed.get(), List.of());
        }
        FirstFailure failure = new FirstFailure(stopping);
        inspectFile(failure);
        Ledger.Ticket ticket =
                ledger.open(delivery.feed().name(), delivery.options().dryRun());
        Receipt receipt = receipt(ticket);
        Reports reports = delivery.options().dryRun() ? null : new Reports(inbox, ticket.id(), delivery.file());
        LongConsumer progress = bytes -> listener.progress(delivery, bytes, receipt.size());
        FileLoad load = new FileLoad(session, delivery, ticket, receipt, reports, progress, failure);
        Ending ending = new Ending(ticket, receipt, load, reports);
        try {
            failure.rethrow();
            session.tuneForBatches();
            steps.accept(load);
            failure.rethrow();
            return load.isSkipped() ? ending.skip() : ending.keep();
        } catch (RuntimeException | Error thrown) {
            load.endPass();
            LOG.debug("load {} stopped", ticket.id(), thrown);
            if (failure.note(thrown) instanceof Refusal refusal) {
                return ending.fail(refusal);
            }
            throw failure.note(thrown);
        } finally {
            load.close();
            if (reports != null) {
                reports.discard();
            }
            if (copy != null) {
                FileUtils.deleteQuietly(copy.file().toFile());
            }
        }
    }

    private void inspectFile(FirstFailure failure) {
        // Hashing and copying a large file take long enough for a server to end a transaction that idles.
        session.rollback();
        try {
            long crashes = delivery.claim() == null ? 0 : delivery.claim().beginAttempt();
            content = delivery.file() == null ? null : FileContent.of(delivery.file());
            if (isFileFromElsewhere()) {
                copy = new InputCopies(inbox).copy(requireNonNull(delivery.file()));
            }
            if (crashes >= MOST_CRASHES) {
                throw new Refusal("the process ended " + MOST_CRASHES
                        + " times while loading this file; check the machine's memory and its log");
            }
        } catch (Refusal refusal) {
            failure.note(refusal);
        }
    }

    /** Whether it is a real load of a file that no claim will archive. */
    private boolean isFileFromElsewhere() {
        return delivery.file() != null
                && delivery.claim() == null
                && !delivery.options().dryRun();
    }

    private Receipt receipt(Ledger.Ticket ticket) {
        String feed = delivery.feed().name();
        if (Archive.mayBeArchivedName(delivery.name())) {
            // The load that gave it this name may be one of the feed's former name.
            TrackedTable.follow(session, delivery.feed());
        }
        Optional<LoadRecord> earlier = Archive.loadOf(ledger, feed, delivery.name());
        Optional<LoadRecord> retried = earlier.filter(LoadRecord::keepsPlace);
        Claim claim = delivery.claim();
        return new Receipt(
                feed,
                earlier.map(first -> first.name()).orElse(delivery.name()),
                claim == null ? null : claim.id(),
                content == null ? 0 : content.size(),
                content == null ? null : content.hash(),
                content == null ? null : content.unpackedHash(),
                delivery.options().asOf(),
                retried.filter(any -> !delivery.options().again())
                        .map(first -> first.receipt().arrivedAt())
                        .orElse(ticket.arrival()),
                retried.map(LoadRecord::id).orElse(null));
    }

    private void checkFileUnchanged() {
        if (content != null && !content.isStillIn(requireNonNull(delivery.file()))) {
            if (delivery.claim() != null) {
                throw new Outage(delivery.name() + " is still being written");
            }
            content = null;
            throw new Refusal("the file changed while it was read; load it when it is complete");
        }
    }

    /** The three ways in which a load is entered in the ledger. */
    private final class Ending {
        private final Ledger.Ticket ticket;
        private final Receipt receipt;
        private final FileLoad load;
        private final @Nullable Reports reports;

        Ending(Ledger.Ticket ticket, Receipt receipt, FileLoad load, @Nullable Reports reports) {
            this.ticket = ticket;
            this.receipt = receipt;
            this.load = load;
            this.reports = reports;
        }

        LoadResult keep() {
            checkFileUnchanged();
            if (load.rows().textEnd() instanceof TextEnd.InValue cut
                    && !delivery.options().force()
                    && ledger.allEndedTheirLines(receipt.feed(), FILES_FOR_A_HABIT)) {
                throw new Refusal(
                        "%s stops at %s with no line end, though the feed's last %d files all had one, so the value may be cut short; send the file again, or if it is whole, add the line end or load it with --force",
                        cut.place(), MessageText.value(cut.value()), FILES_FOR_A_HABIT);
            }
            publish(outcome -> true);
            List<SampledChange> sample = load.tally().sample();
            if (delivery.options().dryRun()) {
                session.update("set constraints all immediate");
            } else {
                ledger.insertSample(ticket.id(), sample);
                Inputs inputs = new Inputs(session);
                inputs.save(
                        ticket.id(),
                        delivery.feed(),
                        delivery.options().force(),
                        load.tally().rejectedKeys(),
                        load.transformed());
                load.queryResult()
                        .flatMap(QueryResult::file)
                        .ifPresent(file ->
                                inputs.addHash(ticket.id(), FileContent.of(file).hash()));
                holdInput();
            }
            List<String> notes = Stream.concat(load.tally().notes().stream(), load.rows().notes().stream())
                    .toList();
            return new LoadResult(commit(Status.LOADED, null, load.tally().counts(), notes), sample);
        }

        LoadResult skip() {
            session.rollback();
            checkFileUnchanged();
            return new LoadResult(commit(Status.SKIPPED, null, Counts.NONE, List.of()), List.of());
        }

        LoadResult fail(Refusal refusal) {
            session.rollback();
            published.forEach(report -> report.toFile().delete());
            published = List.of();
            checkFileUnchanged();
            publish(EXPLAIN_FAILURE::contains);
            long rejected = load.tally().of(Outcome.REJECTED);
            String error = MessageText.line(receipt.name() + ": " + load.explain(refusal));
            if (!delivery.options().dryRun()) {
                // It is not kept, but only from it can an erasure learn which values the error quotes.
                holdInput();
            }
            LoadRecord entry =
                    commit(Status.FAILED, error, new Counts(rejected, Map.of(Outcome.REJECTED, rejected)), List.of());
            if (isFileFromElsewhere()) {
                new FailureNotes(inbox).write(entry);
            }
            return new LoadResult(entry, List.of());
        }

        /** A file of the inbox is archived by its claim. */
        private void holdInput() {
            InputCopies copies = new InputCopies(inbox);
            // A query that broke off leaves an empty file, since the rows that it gave are not those that its error may
            // quote.
            load.queryResult()
                    .map(result -> result.file().orElseGet(() -> Uncheck.get(copies::newPrivateFile)))
                    .ifPresent(file -> copies.hold(file, ticket.id()));
            if (copy != null) {
                copies.hold(copy, ticket.id());
            }
        }

        private void publish(Predicate<Outcome> wanted) {
            published = reports == null ? List.of() : reports.publish(wanted);
        }

        /** The ledger entry is the last statement, so it fails, and is missed, if anything before it did. */
        private LoadRecord commit(Status status, @Nullable String error, Counts counts, List<String> notes) {
            EffectiveTime effective = status == Status.SKIPPED ? null : load.effective();
            boolean readFile = status == Status.LOADED && content != null;
            Boolean endedLine = readFile ? load.rows().textEnd().equals(TextEnd.LINE_END) : null;
            Stream<String> all =
                    Stream.concat(notes.stream(), published.stream().map(report -> "report: " + report));
            Duration took = Duration.ofNanos(System.nanoTime() - started);
            LoadRecord entry = LoadRecord.of(
                    ticket,
                    receipt,
                    status,
                    error,
                    effective,
                    endedLine,
                    counts,
                    all.map(MessageText::line).toList(),
                    took);
            if (delivery.options().dryRun()) {
                session.rollback();
            } else {
                ledger.insert(entry);
                session.commit();
            }
            return entry;
        }
    }
}
