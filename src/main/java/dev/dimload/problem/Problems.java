package dev.dimload.problem;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.sql.BatchUpdateException;
import java.sql.SQLException;
import java.sql.SQLRecoverableException;
import java.sql.SQLTransientException;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.jspecify.annotations.Nullable;
import org.postgresql.util.PSQLException;
import org.postgresql.util.ServerErrorMessage;
import org.slf4j.LoggerFactory;

/** Decides whose fault a failure is, and so whether a file waits or fails, and puts it in one line. */
public final class Problems {
    private static final String MISSING_GRANT = "42501";
    private static final String READ_ONLY = "25006";
    private static final String NOT_SUPPORTED = "0A000";
    private static final String PROTOCOL_VIOLATION = "08P01";

    /** The SQLSTATE classes and codes of failures that are not the data's fault, and may go away. */
    private static final List<String> TEMPORARY_STATES = List.of(
            "08", // connection lost
            "25P03", // idle transaction timed out
            "25P04", // transaction timed out
            "28", // login refused
            "3D000", // no such database
            "40001", // serialization failure
            "40003", // outcome unknown
            "40P01", // deadlock
            "53", // out of disk, memory or connections
            "55P03", // lock time-out
            "57", // cancel, statement time-out, shutdown
            "58"); // the server's own input and output

    /** A bug in a poll recurs every second, so each stack trace is logged only once. */
    private static final Set<List<StackTraceElement>> LOGGED_BUGS = ConcurrentHashMap.newKeySet();

    private Problems() {}

    public static Problem explain(Throwable failure) {
        List<Throwable> chain = ExceptionUtils.getThrowableList(failure);
        return first(chain, Problem.class)
                .or(() -> first(chain, OutOfMemoryError.class).map(Problems::ofMemory))
                .or(() -> first(chain, SQLException.class).map(Problems::ofSql))
                .or(() -> first(chain, IOException.class).map(Problems::ofFile))
                .orElseGet(() -> ofBug(failure, chain.get(chain.size() - 1)));
    }

    /** The server's own words, without the statement and the parameters that drivers add to them. */
    public static String reason(SQLException failure) {
        ServerErrorMessage server = serverError(failure);
        if (server == null) {
            return oneLine(String.valueOf(failure.getMessage()).split("; SQL statement:", 2)[0]);
        }
        String detail = server.getDetail();
        return oneLine(server.getMessage() + (detail == null ? "" : ": " + detail));
    }

    /**
     * Whether the session is out of date: it began while the database was read-only, or it holds a statement that was
     * prepared before its table changed.
     */
    public static boolean needsNewSession(SQLException thrown) {
        SQLException failure = unbatched(thrown);
        ServerErrorMessage server = serverError(failure);
        return READ_ONLY.equals(failure.getSQLState())
                || (NOT_SUPPORTED.equals(failure.getSQLState())
                        && server != null
                        && "RevalidateCachedQuery".equals(server.getRoutine()));
    }

    /** Whether the server has only refused one statement, so that the session can still be used. */
    public static boolean leavesSessionSound(SQLException failure) {
        return serverError(unbatched(failure)) != null && !isTemporary(unbatched(failure));
    }

    private static Problem ofBug(Throwable failure, Throwable root) {
        if (LOGGED_BUGS.add(List.of(root.getStackTrace()))) {
            String trace = Secrets.hide(ExceptionUtils.getStackTrace(failure)).stripTrailing();
            LoggerFactory.getLogger(Problems.class).error("a bug in dimload: {}", trace);
        }
        return new Refusal(
                oneLine("unexpected error, which is dimload's fault: " + root
                        + "; please report it with the trace in the log"),
                failure);
    }

    private static Problem ofSql(SQLException thrown) {
        SQLException failure = unbatched(thrown);
        if (MISSING_GRANT.equals(failure.getSQLState())) {
            return new WrongSetup("the database role lacks a grant: " + reason(failure), failure);
        }
        return isTemporary(failure)
                ? new Outage("the database cannot do the work just now: " + reason(failure), failure)
                : new Refusal(reason(failure), failure);
    }

    private static SQLException unbatched(SQLException thrown) {
        return thrown instanceof BatchUpdateException && thrown.getNextException() != null
                ? thrown.getNextException()
                : thrown;
    }

    private static boolean isTemporary(SQLException failure) {
        if (needsNewSession(failure)
                || failure instanceof SQLTransientException
                || failure instanceof SQLRecoverableException) {
            return true;
        }
        String state = failure.getSQLState();
        if (state == null) {
            // HikariCP throws this, without a state, for a connection that it has found broken.
            return "Connection is closed".equals(failure.getMessage());
        }
        if (state.equals(PROTOCOL_VIOLATION)) {
            // A pooler ends a session with this state as FATAL. Any other protocol violation would recur on a retry.
            ServerErrorMessage server = serverError(failure);
            return server != null && "FATAL".equals(server.getSeverity());
        }
        return TEMPORARY_STATES.stream().anyMatch(state::startsWith);
    }

    private static Problem ofFile(IOException failure) {
        if (failure instanceof FileSystemException file && file.getFile() != null) {
            return new Outage(oneLine("cannot use " + file.getFile() + ": " + reason(file)), failure);
        }
        String reason = Objects.requireNonNullElse(failure.getMessage(), failure.toString());
        return new Outage(oneLine("cannot read or write a file: " + reason), failure);
    }

    private static String reason(FileSystemException failure) {
        if (failure instanceof NoSuchFileException) {
            return "no such file or folder";
        }
        if (failure instanceof AccessDeniedException) {
            return "permission denied";
        }
        return Objects.requireNonNullElse(
                failure.getReason(), failure.getClass().getSimpleName());
    }

    private static Problem ofMemory(OutOfMemoryError failure) {
        return new Refusal("out of memory: give Java a larger heap, such as with JAVA_OPTS=-Xmx2g", failure);
    }

    /** Null if the failure did not come from a PostgreSQL server. */
    public static @Nullable ServerErrorMessage serverError(SQLException failure) {
        return failure instanceof PSQLException postgres ? postgres.getServerErrorMessage() : null;
    }

    private static <T> Optional<T> first(List<Throwable> chain, Class<T> type) {
        return chain.stream().filter(type::isInstance).map(type::cast).findFirst();
    }

    private static String oneLine(String text) {
        return Secrets.hide(text.lines().map(String::strip).collect(joining(" ")));
    }
}
