package dev.dimload.warehouse;

import static java.util.stream.Collectors.toMap;

import dev.dimload.problem.Problem;
import dev.dimload.problem.Problems;
import dev.dimload.source.CopyRows;
import dev.dimload.source.LazyIterator;
import dev.dimload.warehouse.server.Database;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.function.FailableRunnable;
import org.apache.commons.lang3.function.FailableSupplier;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGConnection;
import org.postgresql.copy.CopyIn;
import org.postgresql.copy.CopyOut;

/** One connection, always inside a transaction. Whatever fails is thrown as a {@link Problem}. */
public final class Session implements AutoCloseable {
    private static final int FETCH_SIZE = 10_000;

    private static final AtomicLong TEMPORARY_TABLES = new AtomicLong();

    private final Database database;
    private final Connection connection;
    private final WriteBehind writeBehind = new WriteBehind();
    private volatile @Nullable Connection source;
    private boolean holdsFeedLock;
    private boolean begun;
    private @Nullable String beginning;

    /** Reads the row that a result set stands on. */
    public interface RowReader<T> {
        T read(ResultSet row) throws SQLException;
    }

    public Session(Database database) {
        this.database = database;
        this.connection = database.connection();
    }

    /** Runs work in a transaction of its own, which is rolled back. */
    public static <T> T read(Database database, Function<Session, T> work) {
        try (Session session = new Session(database)) {
            return work.apply(session);
        }
    }

    public Database database() {
        return database;
    }

    public Connection connection() {
        awaitWrites();
        begin();
        return connection;
    }

    /** Has the work done on another thread, before anything else that this session is asked. It must deal with its own failures. */
    public void writeBehind(Runnable work) {
        writeBehind.submit(work);
    }

    public void awaitWrites() {
        writeBehind.await();
    }

    boolean isOnCitus() {
        begin();
        return StringUtils.isNotEmpty(beginning);
    }

    public long update(String sql, @Nullable Object... parameters) {
        return explained(() -> {
            try (PreparedStatement statement = prepare(sql, parameters)) {
                return statement.execute() ? 0 : statement.getLargeUpdateCount();
            }
        });
    }

    public <T> List<T> list(String sql, RowReader<T> reader, @Nullable Object... parameters) {
        return explained(() -> {
            try (PreparedStatement statement = prepare(sql, parameters);
                    ResultSet rows = statement.executeQuery()) {
                List<T> all = new ArrayList<>();
                while (rows.next()) {
                    all.add(reader.read(rows));
                }
                return all;
            }
        });
    }

    public <T> Optional<T> first(String sql, RowReader<T> reader, @Nullable Object... parameters) {
        return list(sql, reader, parameters).stream().findFirst();
    }

    public <T> T one(String sql, RowReader<T> reader, @Nullable Object... parameters) {
        return list(sql, reader, parameters).get(0);
    }

    /** By the text in the first column. */
    public <T> Map<String, T> map(String sql, RowReader<T> reader, @Nullable Object... parameters) {
        return list(sql, row -> Map.entry(row.getString(1), reader.read(row)), parameters).stream()
                .collect(toMap(Map.Entry::getKey, Map.Entry::getValue));
    }

    /** The first column of each row. */
    public List<String> texts(String sql, @Nullable Object... parameters) {
        return list(sql, row -> row.getString(1), parameters);
    }

    public Optional<String> text(String sql, @Nullable Object... parameters) {
        return texts(sql, parameters).stream().findFirst();
    }

    public long number(String sql, @Nullable Object... parameters) {
        return one(sql, row -> row.getLong(1), parameters);
    }

    /** Without the limit, Citus would fetch every row from the shards first. */
    public boolean exists(String sql, @Nullable Object... parameters) {
        return one("select exists (select 1 from (" + sql + ") found limit 1)", row -> row.getBoolean(1), parameters);
    }

    /** Runs a statement in which {@code %s} stands for these rows, as {@link Sql#unnest} names them. */
    public void updateFrom(String sql, List<@Nullable String[]> rows) {
        if (!rows.isEmpty()) {
            int width = rows.get(0).length;
            update(
                    sql.formatted(Sql.unnest(width)),
                    Sql.arrays(rows, IntStream.range(0, width)).toArray());
        }
    }

    /** Keeps a query's result until the transaction ends, and gives the table's name. */
    public String temporaryTable(String query, @Nullable Object... parameters) {
        String name = "pg_temp.dimload_rows_" + TEMPORARY_TABLES.incrementAndGet();
        update("create temp table " + name + " on commit drop as " + query, parameters);
        return name;
    }

    /** Streams a result of any size, as it stood at this call. Other statements may run while it is read. */
    public <T> Iterator<T> cursor(String sql, RowReader<T> reader, @Nullable Object... parameters) {
        ResultSet rows = explained(() -> {
            PreparedStatement statement = prepare(sql, parameters);
            statement.setFetchSize(FETCH_SIZE);
            statement.closeOnCompletion();
            return statement.executeQuery();
        });
        return LazyIterator.of(() -> explained(() -> {
            awaitWrites();
            if (rows.next()) {
                return Optional.of(reader.read(rows));
            }
            rows.close();
            return Optional.empty();
        }));
    }

    /** Tells how many rows the table took. */
    public long copyIn(String sql, CopyRows rows) {
        return explained(() -> {
            CopyIn copy = connection().unwrap(PGConnection.class).getCopyAPI().copyIn(sql);
            rows.writeTo(copy);
            return copy.endCopy();
        });
    }

    /** Gives each row as a line of COPY's text format, with its line end. */
    public void copyOut(String query, Consumer<byte[]> lines) {
        run(() -> {
            CopyOut copy =
                    connection().unwrap(PGConnection.class).getCopyAPI().copyOut("copy (" + query + ") to stdout");
            for (byte[] line = copy.readFromCopy(); line != null; line = copy.readFromCopy()) {
                lines.accept(line);
            }
        });
    }

    /** Waits for the feed, and holds it across transactions until this session closes. */
    public void lockFeed(String feed) {
        if (!holdsFeedLock) {
            holdsFeedLock = true;
            update("select pg_advisory_lock(?)", Locks.key("feed " + feed));
        }
    }

    /** For this transaction: batches find their rows by index or address, and are planned anew as the table grows. */
    public void tuneForBatches() {
        update("""
                select set_config('plan_cache_mode', 'force_custom_plan', true), set_config('random_page_cost', '1', true),
                       set_config('work_mem', '64MB', true), set_config('maintenance_work_mem', '256MB', true)""");
    }

    /** Plans these statements with an index. The planner expects every load to have an equal share of the journal. */
    public <T> T byIndex(Supplier<T> statements) {
        update("set local enable_seqscan = off");
        T result = statements.get();
        update("set local enable_seqscan to default");
        return result;
    }

    public void commit() {
        end(connection::commit);
    }

    public void rollback() {
        end(connection::rollback);
    }

    /** Names the connection to a query's source, which {@link #cancel} is to stop as well. */
    public void readsFrom(Connection other) {
        source = other;
    }

    /** Stops the statement in hand. Another thread may call it. */
    public void cancel() {
        cancel(connection);
        Optional.ofNullable(source).ifPresent(Session::cancel);
    }

    private static void cancel(Connection busy) {
        try {
            if (busy.isWrapperFor(PGConnection.class)) {
                busy.unwrap(PGConnection.class).cancelQuery();
            } else {
                busy.abort(Runnable::run);
            }
        } catch (SQLException closed) {
            // Then there is nothing left to cancel.
        }
    }

    /** Rolls back what is not committed. A connection that may still hold a lock never returns to the pool. */
    @Override
    public void close() {
        writeBehind.close();
        try {
            connection.rollback();
            if (holdsFeedLock) {
                update("select pg_advisory_unlock_all()");
                connection.commit();
            }
            connection.close();
        } catch (SQLException | Problem broken) {
            database.discard(connection);
        }
    }

    /** Gives each transaction what it needs on Citus, before its first statement. */
    private void begin() {
        if (begun) {
            return;
        }
        begun = true;
        try {
            beginning = beginning == null ? Citus.beginning(this) : beginning;
            if (!beginning.isEmpty()) {
                update(beginning);
            }
        } catch (Problem failure) {
            // A caller that goes on must not do so as if there were no Citus.
            begun = false;
            throw failure;
        }
    }

    private void end(FailableRunnable<SQLException> ending) {
        awaitWrites();
        begun = false;
        run(ending);
    }

    private PreparedStatement prepare(String sql, @Nullable Object... parameters) throws SQLException {
        PreparedStatement statement = connection().prepareStatement(sql);
        for (int i = 0; i < parameters.length; i++) {
            Object parameter = parameters[i];
            if (parameter instanceof Instant time) {
                parameter = time.atOffset(ZoneOffset.UTC);
            } else if (parameter instanceof Collection<?> texts) {
                parameter = texts.toArray(new String[0]);
            }
            statement.setObject(i + 1, parameter);
        }
        return statement;
    }

    private static void run(FailableRunnable<SQLException> work) {
        explained(() -> {
            work.run();
            return true;
        });
    }

    private static <T> T explained(FailableSupplier<T, SQLException> work) {
        try {
            return work.get();
        } catch (SQLException e) {
            throw Problems.explain(e);
        }
    }
}
