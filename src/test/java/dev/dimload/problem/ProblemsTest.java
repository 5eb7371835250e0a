package dev.dimload.problem;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.dimload.TestDatabase;
import java.io.UncheckedIOException;
import java.nio.file.AccessDeniedException;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ProblemsTest {
    @Test
    void aViolatedConstraintNamesTheKeyAndNotTheStatement() throws SQLException {
        try (TestDatabase database = TestDatabase.create();
                Connection connection = database.connect();
                PreparedStatement insert = connection.prepareStatement("insert into t values (?, ?)")) {
            database.execute("create table t (id int primary key, note text); insert into t values (7, '')");
            insert.setInt(1, 7);
            insert.setString(2, "private");
            insert.addBatch();

            assertThat(Problems.explain(new RuntimeException("insert into t", catchThrowable(insert::executeBatch))))
                    .isInstanceOf(Refusal.class)
                    .hasMessage(
                            "duplicate key value violates unique constraint \"t_pkey\": Key (id)=(7) already exists.");
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "select pg_terminate_backend(pg_backend_pid())",
                "select pg_cancel_backend(pg_backend_pid()), pg_sleep(5)",
                "set statement_timeout = 1; select pg_sleep(5)",
                "set transaction read only; create table t ()",
                "do $$ begin raise deadlock_detected; end $$",
                "do $$ begin raise serialization_failure; end $$",
                "do $$ begin raise lock_not_available; end $$",
                "do $$ begin raise disk_full; end $$",
                "do $$ begin raise out_of_memory; end $$",
                "do $$ begin raise too_many_connections; end $$"
            })
    void whatIsNoFaultOfTheDataIsAnOutage(String sql) {
        try (TestDatabase database = TestDatabase.create()) {
            assertThat(Problems.explain(catchThrowable(() -> database.execute(sql))))
                    .isInstanceOf(Outage.class);
        }
    }

    @Test
    void aProblemAmongTheCausesStaysAsItIs() {
        Problem problem = new WrongSetup("mend it", new SQLException("gone", "08006"));

        assertThat(Problems.explain(new RuntimeException(problem))).isSameAs(problem);
    }

    @Test
    void aFileThatCannotBeUsedIsNamed() {
        assertThat(Problems.explain(new UncheckedIOException(new AccessDeniedException("inbox/a.csv"))))
                .isInstanceOf(Outage.class)
                .hasMessage("cannot use inbox/a.csv: permission denied");
    }

    @Test
    void aFullHeapNamesTheSettingEvenWhenTheDriverWrapsIt() {
        assertThat(Problems.explain(new SQLException("no room", "53200", new OutOfMemoryError())))
                .isInstanceOf(Refusal.class)
                .hasMessageContaining("JAVA_OPTS=-Xmx");
    }

    @Test
    void anythingElseIsUnexpectedAndShowsNoPassword() {
        assertThat(Problems.explain(new IllegalStateException("bad\npostgres://ann:pw@db")))
                .isInstanceOf(Refusal.class)
                .hasMessage("unexpected error, which is dimload's fault: java.lang.IllegalStateException: bad"
                        + " postgres://ann:***@db; please report it with the trace in the log");
    }
}
