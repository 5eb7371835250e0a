package dev.dimload.warehouse.server;

import static dev.dimload.TestDatabase.rows;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.awaitility.Awaitility.await;

import dev.dimload.TestDatabase;
import dev.dimload.ledger.LedgerSchema;
import dev.dimload.problem.Outage;
import dev.dimload.problem.Problems;
import dev.dimload.problem.WrongSetup;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

class DatabaseTest {
    private final TestDatabase warehouse = TestDatabase.create();
    private final String role = warehouse.name() + "_role";

    @TempDir
    Path home;

    @AfterEach
    void drop() {
        warehouse.close();
        TestServer.administer("drop role if exists " + role);
    }

    @Test
    void everySessionHasTheSameSettingsWhateverTheDatabaseSays() throws SQLException {
        warehouse.execute("alter database " + warehouse.name() + " set default_transaction_isolation = serializable");
        try (Database database = open(warehouse.url());
                Connection pooled = database.connection();
                Connection unpooled = database.unpooled()) {
            for (Connection connection : List.of(pooled, unpooled)) {
                assertThat(connection.getAutoCommit()).isFalse();
                assertThat(rows(connection, """
                        select current_setting(name) from unnest(array['transaction_isolation', 'TimeZone', 'DateStyle',
                          'jit', 'application_name', 'tcp_keepalives_idle']) name"""))
                        .containsExactly("read committed", "UTC", "ISO, MDY", "off", "dimload", "30");
            }
        }
    }

    @Test
    void theVariableWinsOverThePropertiesFileWhichCanReadTheEnvironment() throws IOException {
        Files.writeString(
                home.resolve("application.properties"),
                "dimload.database.url = postgres://ann:{{env:PW}}@{{env:HOST:db}}/dw");

        assertThat(LedgerSchema.open(home, Map.of("PW", "a$1")).describe()).isEqualTo("postgresql://ann@db:5432/dw");
        assertThat(open("postgres://bob:pw@other/dw").clientUrl()).isEqualTo("postgresql://bob@other:5432/dw");
        assertThatThrownBy(() -> LedgerSchema.open(home, Map.of()))
                .isInstanceOf(WrongSetup.class)
                .hasMessageContaining("needs the environment variable PW");
    }

    @Test
    void aHomeThatHasUsedAWarehouseTakesTheEmbeddedOneOnlyWhenAsked() throws SQLException {
        assertThat(LedgerSchema.open(home, Map.of()).embedded()).isTrue();
        connectOnce(warehouse.url());

        assertThat(open("embedded").embedded()).isTrue();
        assertThatThrownBy(() -> LedgerSchema.open(home, Map.of()))
                .isInstanceOf(WrongSetup.class)
                .hasMessageContainingAll(warehouse.name(), "DIMLOAD_DATABASE_URL", "embedded");
    }

    @Test
    @Timeout(5)
    void aServerThatIsDownIsAnOutageOnlyOnceAConnectionIsWanted() throws IOException {
        int port;
        try (ServerSocket unused = new ServerSocket(0, 1, InetAddress.getByName("127.0.0.1"))) {
            port = unused.getLocalPort();
        }
        try (Database database = open("postgresql://ann:pw@127.0.0.1:" + port + "/dw")) {
            assertThatThrownBy(database::connection)
                    .isInstanceOf(Outage.class)
                    .hasMessageStartingWith("cannot reach the database at 127.0.0.1:" + port + ": Connection refused");
        }
    }

    @Test
    void anOutageAfterTheStartIsToldQuicklyAndEndsByItself() throws SQLException {
        try (Database database = open(warehouse.url())) {
            Connection only = database.connection();
            TestServer.administer("alter database " + warehouse.name() + " allow_connections false");
            database.discard(only);

            long start = System.nanoTime();
            assertThatThrownBy(database::connection)
                    .isInstanceOf(Outage.class)
                    .hasMessageContaining("not currently accepting");
            assertThat(Duration.ofNanos(System.nanoTime() - start)).isLessThan(Duration.ofSeconds(5));

            TestServer.administer("alter database " + warehouse.name() + " allow_connections true");
            database.connection().close();
        }
    }

    @Test
    void eachWrongLoginHasItsOwnSentence() {
        assertThatThrownBy(() -> connectOnce(urlOfRole("wrong")))
                .isInstanceOf(Outage.class)
                .hasMessageEndingWith("refused the password of user " + role);
        assertThatThrownBy(() -> connectOnce(urlOfRole("")))
                .isInstanceOf(Outage.class)
                .hasMessageContaining("PGPASSWORD");
        assertThatThrownBy(() -> connectOnce(TestServer.url("missing")))
                .isInstanceOf(Outage.class)
                .hasMessageEndingWith("has no database named missing");
        assertThatThrownBy(() -> Connections.requireSupported(DatabaseUrl.parse("postgres://db/dw", Map.of()), 14))
                .isInstanceOf(Outage.class)
                .hasMessage("the database at db:5432 is PostgreSQL 14, and dimload needs 15 or newer");
    }

    @Test
    void discardingAConnectionFreesItsLocks() throws SQLException {
        try (Database database = open(warehouse.url());
                Connection connection = database.connection()) {
            rows(connection, "select pg_advisory_lock(1)");
            database.discard(connection);

            await().until(() -> warehouse.rows("select pg_try_advisory_lock(1)").equals(List.of("t")));
        }
    }

    @Test
    @DisabledOnOs(OS.WINDOWS)
    void aClientThatVanishesInALongStatementLosesItsLocksQuickly() throws SQLException {
        try (Database database = open(warehouse.url());
                Connection connection = database.unpooled()) {
            rows(connection, "select pg_advisory_lock(1)");
            connection.setNetworkTimeout(Runnable::run, 200);
            assertThatThrownBy(() -> rows(connection, "select pg_sleep(600)")).isInstanceOf(SQLException.class);

            await().until(() -> warehouse.rows("select pg_try_advisory_lock(1)").equals(List.of("t")));
        }
    }

    @Test
    void aFullPoolMakesTheNextCallerWait() throws SQLException {
        try (Database database = open(warehouse.url())) {
            List<Connection> all =
                    Stream.generate(database::connection).limit(32).toList();
            CompletableFuture<Connection> next = CompletableFuture.supplyAsync(database::connection);
            await().during(Duration.ofSeconds(1)).until(() -> !next.isDone());

            all.get(0).close();

            assertThat(next.join().isValid(5)).isTrue();
        }
    }

    @Test
    void aPooledConnectionThatBrokeIsAnOutageEveryTimeItIsUsed() throws SQLException {
        try (Database database = open(warehouse.url());
                Connection connection = database.connection()) {
            for (int use = 0; use < 2; use++) {
                Throwable failure =
                        catchThrowable(() -> rows(connection, "select pg_terminate_backend(pg_backend_pid())"));
                assertThat(Problems.explain(failure)).isInstanceOf(Outage.class);
            }
        }
    }

    @Test
    void theKnownSchemaVersionIsThatOfTheLastScript() throws SQLException {
        connectOnce(warehouse.url());

        assertThat(warehouse.rows("select max(version::int) from dimload.flyway_schema_history"))
                .as("LedgerSchema.LATEST must be the number of the last script in db/migration")
                .containsExactly(String.valueOf(LedgerSchema.LATEST));
    }

    @Test
    void severalCanMigrateAtOnce() throws Exception {
        Callable<Boolean> start = () -> connectOnce(warehouse.url());
        ExecutorService threads = Executors.newFixedThreadPool(4);
        for (Future<Boolean> started : threads.invokeAll(Collections.nCopies(4, start))) {
            assertThat(started.get()).isTrue();
        }
        threads.shutdown();

        assertThat(warehouse.rows("select count(*) from dimload.flyway_schema_history where version = '1'"))
                .containsExactly("1");
    }

    @Test
    void aSchemaFromANewerReleaseIsRefused() throws SQLException {
        connectOnce(warehouse.url());
        warehouse.execute("update dimload.flyway_schema_history set version = '999' where version = '1'");

        assertThatThrownBy(() -> connectOnce(warehouse.url()))
                .isInstanceOf(WrongSetup.class)
                .hasMessageContaining("newer release");
    }

    @Test
    void anOrdinaryRoleNeedsOnlyAnEmptySchemaMadeForIt() throws SQLException {
        warehouse.execute("create role " + role + " login password 'p@ss w'");
        assertThatThrownBy(() -> connectOnce(urlOfRole("p@ss w")))
                .isInstanceOf(WrongSetup.class)
                .hasMessage("the database role lacks a grant: permission denied for database " + warehouse.name());

        warehouse.execute("create schema dimload; grant usage, create on schema dimload to " + role);
        assertThat(connectOnce(urlOfRole("p@ss w"))).isTrue();
        assertThat(warehouse.rows("select version from dimload.flyway_schema_history"))
                .contains("1");
    }

    private String urlOfRole(String password) {
        DatabaseUrl admin = DatabaseUrl.parse(warehouse.url(), Map.of());
        return new DatabaseUrl(admin.hosts(), admin.database(), role, password, admin.options())
                .forClientsWithPassword();
    }

    private boolean connectOnce(String url) throws SQLException {
        try (Database database = open(url);
                Connection connection = database.connection()) {
            return connection.isValid(5);
        }
    }

    private Database open(String url) {
        return LedgerSchema.open(home, Map.of("DIMLOAD_DATABASE_URL", url));
    }
}
