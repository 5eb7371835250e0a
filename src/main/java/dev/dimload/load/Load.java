package dev.dimload.load;

import dev.dimload.feed.RowFeed;
import dev.dimload.inbox.Reports;
import dev.dimload.ledger.EffectiveTime;
import dev.dimload.ledger.FeedState;
import dev.dimload.ledger.Ledger;
import dev.dimload.ledger.Receipt;
import dev.dimload.problem.Outage;
import dev.dimload.problem.Refusal;
import dev.dimload.source.Rows;
import dev.dimload.source.TextEnd;
import dev.dimload.value.MessageText;
import dev.dimload.warehouse.LazyIterator;
import dev.dimload.warehouse.Session;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** One delivery on its way into a table, from its ledger ticket to its {@link LoadTransaction}. */
public final class Load {
    private final Session session;
    private final Delivery delivery;
    private final Ledger.Ticket ticket;
    private final Receipt receipt;
    private final @Nullable Reports reports;
    private final LongConsumer progress;
    private final Set<String> notes = new LinkedHashSet<>();
    private RowTally tally;
    private Optional<FeedState> state = Optional.empty();
    private @Nullable EffectiveTime effective;
    private RepeatRule repeat = RepeatRule.LOAD;
    private @Nullable ChunkReader reading;
    private @Nullable Long transformed;
    private ConstraintRowLocator suspects = ConstraintRowLocator.NONE;
    private boolean begun;
    private volatile boolean halted;

    Load(
            Session session,
            Delivery delivery,
            Ledger.Ticket ticket,
            Receipt receipt,
            @Nullable Reports reports,
            LongConsumer progress) {
        this.session = session;
        this.delivery = delivery;
        this.ticket = ticket;
        this.receipt = receipt;
        this.reports = reports;
        this.progress = progress;
        this.tally = new RowTally(feed().intake(), reports);
    }

    public Session session() {
        return session;
    }

    public Delivery delivery() {
        return delivery;
    }

    public RowFeed feed() {
        return delivery.feed();
    }

    public Ledger.Ticket ticket() {
        return ticket;
    }

    public long id() {
        return ticket.id();
    }

    public Receipt receipt() {
        return receipt;
    }

    public RowTally tally() {
        return tally;
    }

    /** Where the feed stood before this load; nothing if it starts afresh. */
    public Optional<FeedState> state() {
        return state;
    }

    /** Once the table is locked: sets the state that the load starts from, dates the file, and applies the repeat rule. */
    public EffectiveTime startFrom(Optional<FeedState> found) {
        Ledger ledger = new Ledger(session);
        state = found;
        EffectiveTime dated = FileDating.of(ledger, feed(), receipt, ticket.now());
        effective = dated;
        repeat = RepeatRule.of(ledger, delivery, receipt, found, dated.origin() == EffectiveTime.Origin.ARRIVAL);
        return dated;
    }

    @Nullable
    EffectiveTime effective() {
        return effective;
    }

    /** Known once all rows are read. */
    TextEnd textEnd() {
        return reading == null ? TextEnd.OTHER : reading.rows().textEnd();
    }

    public boolean isSkipped() {
        return repeat == RepeatRule.SKIP;
    }

    /** Whether the load is only a trial of a file that came before, to be ended by {@link #endTrial}. */
    public boolean isTrial() {
        return repeat == RepeatRule.SKIP_IF_HARMLESS;
    }

    public void endTrial(boolean changedTable) {
        if (changedTable) {
            throw new Refusal(
                    "this file was loaded before, and would put back values that later loads replaced. "
                            + "If that is meant, load it with --again or give it a new name; if it is only a re-send, delete it");
        }
        repeat = RepeatRule.SKIP;
    }

    /** Starts a pass over the source, taking back all that an earlier pass did. */
    public void beginPass() {
        closeReading();
        session.update(begun ? "rollback to savepoint pass" : "savepoint pass");
        if (begun && reports != null) {
            reports.discard();
        }
        begun = true;
        notes.clear();
        tally = new RowTally(feed().intake(), reports);
    }

    /** Takes charge of the rows, and closes them when the pass or the load ends. */
    public ChunkReader read(Rows rows) {
        closeReading();
        reading = new ChunkReader(this, rows);
        return reading;
    }

    public String place(long line) {
        return reading == null ? "line " + line : reading.place(line);
    }

    public void leaveOut(Rejection row) {
        tally.leaveOut(row, place(row.line()));
    }

    public void writing(ConstraintRowLocator batch) {
        suspects = batch;
    }

    /** The refusal's message, after the row that caused it where that is known. */
    String explain(Refusal refusal) {
        return suspects.behind(refusal)
                        .map(row -> place(row.line()) + ", key " + MessageText.value(row.key()) + ": ")
                        .orElse("")
                + refusal.getMessage();
    }

    public void note(String format, Object... arguments) {
        notes.add(String.format(Locale.ROOT, format, arguments));
    }

    /** Ends the load's iterators at their next element. Camel's splitter drains them even after a failure. */
    public void halt() {
        halted = true;
    }

    public <T> Iterator<T> whileRunning(Iterator<T> elements) {
        return new LazyIterator<>(() -> {
            try {
                return !halted && elements.hasNext() ? Optional.of(elements.next()) : Optional.empty();
            } catch (RuntimeException failure) {
                halt();
                throw failure;
            }
        });
    }

    /** Keeps a load that was cut short from going on as if it had read everything. */
    public void checkRunning() {
        if (halted) {
            throw new Outage("dimload is stopping");
        }
    }

    void transformed(long incoming) {
        transformed = incoming;
    }

    List<String> notes() {
        if (transformed != null && reading != null) {
            note(
                    "the transform made %,d %s of the file's %,d",
                    reading.rowsTaken(), reading.rowsTaken() == 1 ? "row" : "rows", transformed);
        }
        if (reading != null) {
            notes.addAll(reading.rows().notes());
        }
        return List.copyOf(notes);
    }

    void progress(long bytesRead) {
        progress.accept(bytesRead);
    }

    void closeReading() {
        if (reading != null) {
            reading.close();
        }
    }
}
