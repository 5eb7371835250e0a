package dev.dimload.load;

import dev.dimload.feed.RowFeed;
import dev.dimload.ledger.Counts;
import dev.dimload.ledger.EffectiveTime;
import dev.dimload.ledger.Inputs;
import dev.dimload.ledger.Ledger;
import dev.dimload.ledger.LoadRecord;
import dev.dimload.ledger.Receipt;
import dev.dimload.ledger.RejectedKeys;
import dev.dimload.ledger.TransformDigest;
import dev.dimload.problem.Refusal;
import dev.dimload.value.MessageText;
import dev.dimload.warehouse.Session;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Sends a kept file down the route again, as the load that it was, inside the caller's transaction.
 *
 * @param route takes a load whose table is open through all its rows
 */
public record Reloader(Session session, Consumer<FileLoad> route, BooleanSupplier stopping) {

    /** What the rows came to this time. */
    public record Reloaded(
            Counts counts,
            List<String> firstRejects,
            RejectedKeys rejected,
            @Nullable TransformDigest transformed) {}

    /**
     * How a load is done again.
     *
     * @param laterColumns those that the feed got only after it
     * @param force as if the load had been given {@code --force}
     * @param redate whether today's feed file dates it
     */
    public record Options(List<String> laterColumns, boolean force, boolean redate) {}

    /** A {@link Refusal} names the file. */
    public Reloaded load(RowFeed feed, Inputs.Input input, Path file, TableLoad.LockedTable table, Options options) {
        LoadRecord old = input.load();
        Receipt first = old.receipt();
        // Whether it may overwrite the files that came after its first arrival was decided when it loaded.
        Receipt receipt = new Receipt(
                first.feed(),
                first.name(),
                null,
                first.size(),
                first.hash(),
                first.unpackedHash(),
                first.asOf(),
                first.arrivedAt(),
                null);
        Ledger ledger = new Ledger(session);
        Ledger.Ticket ticket = new Ledger.Ticket(
                old.id(),
                old.startedAt(),
                receipt.arrivedAt(),
                session.text("select current_user").orElseThrow());
        boolean forced = input.forced() || options.force();
        // Release 0.1.0 took a file of which its transform left nothing, with no need of force.
        Delivery.Options asBefore = new Delivery.Options(
                receipt.asOf(), false, true, forced || old.counts().read() == 0);
        Delivery delivery = new Delivery(feed, old.name(), file, null, asBefore);
        FirstFailure failure = new FirstFailure(stopping);
        FileLoad load = new FileLoad(session, delivery, ticket, receipt, null, bytes -> {}, failure);
        // Each temporary table holds locks until its transaction ends, so thousands of transforms would use them all
        // up.
        try (Session forTransform = feed.source().transform() == null ? null : new Session(session.database())) {
            EffectiveTime effective = FileDating.again(ledger, feed, old, options.redate());

            TableLoad.Start start =
                    new TableLoad.Start(ticket, receipt, effective, table.state(), forced, options.laterColumns());
            load.reopen(table, start, Objects.requireNonNullElse(forTransform, session));
            route.accept(load);
            failure.rethrow();
            session.update("release savepoint pass");
            return new Reloaded(
                    load.tally().counts(),
                    load.tally().firstRejects(),
                    load.tally().rejectedKeys(),
                    load.transformed());
        } catch (RuntimeException | Error thrown) {
            if (failure.note(thrown) instanceof Refusal refusal) {
                throw new Refusal(
                        "%s fails under today's feed file: %s", old.title(), MessageText.line(load.explain(refusal)));
            }
            throw failure.note(thrown);
        } finally {
            load.close();
        }
    }
}
