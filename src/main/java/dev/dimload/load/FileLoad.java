package dev.dimload.load;

import static java.util.Objects.requireNonNull;

import dev.dimload.feed.RowSettings;
import dev.dimload.feed.file.Feeds;
import dev.dimload.inbox.Inbox;
import dev.dimload.inbox.Reports;
import dev.dimload.ledger.EffectiveTime;
import dev.dimload.ledger.Ledger;
import dev.dimload.ledger.Receipt;
import dev.dimload.ledger.TransformDigest;
import dev.dimload.problem.Problem;
import dev.dimload.problem.Problems;
import dev.dimload.problem.Refusal;
import dev.dimload.problem.WrongSetup;
import dev.dimload.source.Header.ExpectedHeader;
import dev.dimload.source.Rows;
import dev.dimload.source.SourceFile;
import dev.dimload.source.query.ResultDigest;
import dev.dimload.source.query.Transform;
import dev.dimload.warehouse.Session;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import java.util.function.Supplier;
import org.apache.commons.io.FileUtils;
import org.jspecify.annotations.Nullable;

/** Takes one delivery through its table: in one pass over its rows, or in two where a key comes twice. */
public final class FileLoad {
    private static final String UNDEFINED_COLUMN = "42703";

    private final String key = UUID.randomUUID().toString();
    private final Session session;
    private final Delivery delivery;
    private final Ledger.Ticket ticket;
    private final Receipt receipt;
    private final @Nullable Reports reports;
    private final LongConsumer progress;
    private final FirstFailure failure;
    private final RepeatedKeys repeatedKeys = new RepeatedKeys();
    private @Nullable QueryResult queryResult;
    private @Nullable Opened opened;
    private RowTally tally;
    private Session transformSession;
    private @Nullable ChunkReader reader;
    private @Nullable ChunkSteps steps;
    private List<String> droppedByTransform = List.of();
    private @Nullable ResultDigest resultDigest;
    private boolean skipped;
    private boolean isReplay;
    private boolean isLarge;

    /** What is decided once the table is locked. */
    private record Opened(TableLoad.LockedTable target, TableLoad.Start start, RepeatRule repeat, SourceFile file) {}

    FileLoad(
            Session session,
            Delivery delivery,
            Ledger.Ticket ticket,
            Receipt receipt,
            @Nullable Reports reports,
            LongConsumer progress,
            FirstFailure failure) {
        this.session = session;
        this.transformSession = session;
        this.delivery = delivery;
        this.ticket = ticket;
        this.receipt = receipt;
        this.reports = reports;
        this.progress = progress;
        this.failure = failure;
        this.tally = new RowTally(delivery.feed().settings(), reports);
    }

    /** Tells it from every other load in hand. Its id would not, since all dry runs share one. */
    public String key() {
        return key;
    }

    public Delivery delivery() {
        return delivery;
    }

    public FirstFailure failure() {
        return failure;
    }

    /** Locks the table, dates the file, and applies the repeat rule. A query runs first, outside the load's transaction. */
    public void open(Supplier<TableLoad.LockedTable> lockTable, Inbox inbox) {
        TableLoad.LockedTable target = lockTable.get();
        SourceFile file;
        if (delivery.file() == null) {
            queryResult = new QueryResult(session, delivery.feed(), inbox);
            Path result = queryResult.fetch(target.state(), expectedOfSource(target), failure::rethrow);
            file = sourceFile(result, result.toFile().length(), target, true);
            target = lockTable.get();
            queryResult.checkStillValid(target.state());
        } else {
            file = sourceFile(delivery.file(), receipt.size(), target, false);
        }
        EffectiveTime effective = FileDating.of(new Ledger(session), delivery.feed(), receipt, ticket.now());
        TableLoad.Start start = new TableLoad.Start(
                ticket, receipt, effective, target.state(), delivery.options().force(), List.of());
        opened = new Opened(target, start, RepeatRule.of(new Ledger(session), delivery, start), file);
        skipped = opened.repeat() == RepeatRule.SKIP;
    }

    /** The same for a replay, whose table is locked and whose file is dated already. */
    void reopen(TableLoad.LockedTable target, TableLoad.Start start, Session forTransform) {
        Path file = requireNonNull(delivery.file());
        opened = new Opened(
                target,
                start,
                RepeatRule.LOAD,
                sourceFile(file, FileUtils.sizeOf(file.toFile()), target, receipt.isQuery()));
        transformSession = forTransform;
        isReplay = true;
    }

    public boolean needsPass() {
        failure.rethrow();
        return !skipped && (steps == null || repeatedKeys.needsSecondPass());
    }

    /** Takes back all that an earlier pass did, and gives the file to read. */
    public SourceFile beginPass() {
        endPass();
        session.update(steps == null ? "savepoint pass" : "rollback to savepoint pass");
        if (reports != null) {
            reports.discard();
        }
        if (!transformSession.equals(session)) {
            transformSession.rollback();
        }
        repeatedKeys.beginPass();
        tally = new RowTally(delivery.feed().settings(), reports);
        return opened().file();
    }

    /** Gives the result of the feed's transform in place of the file's rows. */
    public Rows transform(Rows file, Feeds feeds) {
        reportLinesOf(file);
        JoinedFeeds joined = JoinedFeeds.of(transformSession, feeds, delivery.feed());
        try (file) {
            RowSettings settings = delivery.feed().settings();

            List<ExpectedHeader> headers = opened().target().headers();
            Transform.Result result = Transform.apply(
                    transformSession.connection(),
                    Transform.Select.of(settings, ticket.now()),
                    file,
                    settings,
                    headers,
                    row -> {
                        tally.read(1);
                        tally.leaveOut(
                                Rejection.ofRow(row.line(), "", String.valueOf(row.problem())), file.place(row.line()));
                    });
            tally.transformed(result.incoming(), result.made());
            droppedByTransform = result.dropped();
            resultDigest = result.digest();
            if (result.made() == 0
                    && result.incoming() > 0
                    && !delivery.options().force()) {
                joined.refuseEmptyJoin(result);
            }
            return result.rows();
        } catch (SQLException e) {
            throw joined.awaitedTable(e).<Problem>map(WrongSetup::new).orElseGet(() -> explainTransform(e));
        }
    }

    private Problem explainTransform(SQLException failure) {
        Problem problem = Problems.explain(failure);
        if (!(problem instanceof Refusal)
                || !UNDEFINED_COLUMN.equals(failure.getSQLState())
                || (receipt.isQuery() && !isReplay)) {
            return problem;
        }
        String advice = isReplay
                ? "if only later files have that column, let the transform read it as to_jsonb(incoming) ->> 'NAME'"
                : "source.transform needs it in the header, which is the first row of names that most rows below it fit, so look for rows with a cell too many";
        return new Refusal(problem.getMessage() + "; " + advice, failure);
    }

    /** Prepares the table for these rows, and gives them typed, in chunks. They are closed when the pass ends. */
    public Iterator<? extends Chunk<?>> chunks(Rows rows) {
        reportLinesOf(rows);
        reader = new ChunkReader(rows, opened().file(), tally, progress);
        if (!isReplay) {
            UnreadHeaders.check(
                            session, opened().start(), rows, opened().target().headers(), droppedByTransform)
                    .ifPresent(note -> tally.note("%s", note));
        }
        if (opened().start().state().isEmpty()) {
            noteFreshStart();
        }
        TableLoad<?, ?, ?> table =
                opened().target().preparation().prepare(opened().start(), reader, tally, repeatedKeys);
        steps = new ChunkSteps(table, reader, tally);
        return failure.endingEarly(table.chunks());
    }

    /** Those of the pass in hand. */
    public ChunkSteps steps() {
        return requireNonNull(steps);
    }

    /** Builds a batch's statements and gives them to its endpoints: from the first full one on, while the load goes on. A failure is only noted. */
    public void write(ChangeBatch batch, Consumer<BatchWrites> endpoints) {
        failure.absorb(() -> {
            ChunkSteps pass = steps();
            BatchWrites writes = pass.writes(batch);
            Runnable write = () -> failure.absorb(() -> pass.write(batch, writes, endpoints));
            isLarge |= batch.isFull();
            if (isLarge && !rows().sharesConnection()) {
                session.writeBehind(write);
            } else {
                session.awaitWrites();
                write.run();
            }
        });
    }

    /** Once all rows are read. A batch that failed comes first, as it is of earlier rows. */
    public void checkFile() {
        session.awaitWrites();
        failure.rethrow();
        steps().checkFile();
    }

    /** Whether the file was loaded before, so that nothing of this load is kept. */
    public boolean isSkipped() {
        return skipped;
    }

    public void finish() {
        failure.rethrow();
        TableLoad<?, ?, ?> table = steps().allWritten();
        if (opened().repeat() == RepeatRule.LOAD) {
            table.finish();
        } else if (table.putsOldValuesBack()) {
            throw new Refusal(
                    "this file was loaded before, and would put back values that later loads replaced. "
                            + "If that is meant, load it with --again or give it a new name; if it is only a re-send, delete it");
        } else {
            skipped = true;
        }
    }

    /** Once all rows are read. Null for a feed with no transform. */
    @Nullable
    TransformDigest transformed() {
        if (resultDigest == null) {
            return null;
        }
        boolean joins = !JoinedFeeds.namesOfSources(session, delivery.feed()).isEmpty();
        return TransformDigest.of(delivery.feed(), joins, resultDigest.columns(), resultDigest.value());
    }

    RowTally tally() {
        return tally;
    }

    @Nullable
    EffectiveTime effective() {
        return opened == null ? null : opened.start().effective();
    }

    /** The rows that were read to their end. */
    Rows rows() {
        return requireNonNull(reader).rows();
    }

    /** Nothing unless a query has been run. */
    Optional<QueryResult> queryResult() {
        return Optional.ofNullable(queryResult);
    }

    String explain(Refusal refusal) {
        return (steps == null ? "" : steps.blame(refusal)) + refusal.getMessage();
    }

    void close() {
        endPass();
        if (queryResult != null) {
            queryResult.close();
        }
    }

    private void noteFreshStart() {
        String feed = delivery.feed().name();
        new Ledger(session)
                .lostWithTheirTable(feed, 0).stream()
                        .findFirst()
                        .ifPresent(first -> tally.note(
                                "the table was dropped, emptied or replaced, so the feed starts afresh; dimload replay %s --from %d brings its earlier loads back",
                                feed, first.id()));
    }

    private SourceFile sourceFile(Path file, long size, TableLoad.LockedTable target, boolean isQueryResult) {
        return new SourceFile(
                file, receipt.name(), size, delivery.feed().settings(), expectedOfSource(target), isQueryResult);
    }

    /** Under a transform, it is the transform's result that must have the feed's headers. */
    private List<ExpectedHeader> expectedOfSource(TableLoad.LockedTable target) {
        return delivery.feed().source().transform() == null ? target.headers() : List.of();
    }

    private void reportLinesOf(Rows rows) {
        if (reports != null) {
            reports.nameLines(rows::reportedLine);
        }
    }

    void endPass() {
        if (reader != null) {
            reader.close();
        }
        if (steps != null) {
            steps.close();
        }
    }

    private Opened opened() {
        return requireNonNull(opened);
    }
}
