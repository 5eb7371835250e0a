package dev.dimload.service;

import static dev.dimload.service.Scene.until;

import dev.dimload.TestDatabase;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;

/** A trigger that holds a load at a chosen row, inside its transaction, until the test lets it go on. */
final class Gate implements AutoCloseable {
    private final Connection keeper;

    /** {@code then} is PL/pgSQL that the load runs once it is through. */
    Gate(Connection keeper, String table, String condition, String then) throws SQLException {
        this.keeper = keeper;
        execute("""
                create function gate() returns trigger language plpgsql as $$
                begin perform pg_advisory_xact_lock_shared(1); %s return new; end $$;
                create trigger gate before insert on %s for each row when (%s) execute function gate();
                select pg_advisory_lock(1)""".formatted(then, table, condition));
    }

    static Gate atMember(Scene scene, int id) throws SQLException {
        return scene.closing(new Gate(scene.home.database().connect(), "member", "new.id = " + id, ""));
    }

    /** At the ledger entry, when the file has been read and only the commit is left. */
    static Gate beforeCommit(Scene scene, String file) throws SQLException {
        return scene.closing(
                new Gate(scene.home.database().connect(), "dimload.load", "new.name = '" + file + "'", ""));
    }

    void awaitHeld() {
        awaitBlocked(1);
    }

    /** Until so many sessions wait for a lock, at the gate or behind the load that it holds. */
    void awaitBlocked(int sessions) {
        until(() -> TestDatabase.rows(
                                keeper,
                                "select pid from pg_stat_activity where datname = current_database() and wait_event_type = 'Lock'")
                        .size()
                >= sessions);
    }

    void open() throws SQLException {
        execute("select pg_advisory_unlock(1)");
    }

    @Override
    public void close() throws SQLException {
        keeper.close();
    }

    private void execute(String sql) throws SQLException {
        try (Statement statement = keeper.createStatement()) {
            statement.execute(sql);
        }
    }
}
