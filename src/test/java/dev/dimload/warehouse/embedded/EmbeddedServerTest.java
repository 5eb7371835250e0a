package dev.dimload.warehouse.embedded;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.dimload.TestDatabase;
import dev.dimload.ledger.LedgerSchema;
import dev.dimload.problem.Outage;
import dev.dimload.warehouse.server.Database;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import org.apache.commons.io.file.PathUtils;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Timeout(180)
@DisabledOnOs(OS.WINDOWS)
class EmbeddedServerTest {
    /** Shared, since making one takes seconds. Every test must leave it with no process running. */
    private static Path home;

    @BeforeAll
    static void createHome(@TempDir Path folder) throws IOException, SQLException {
        home = Files.createDirectory(folder.resolve("my home")).toRealPath();
        try (Database database = open(home)) {
            run(database, "create table kept (note text)");
        }
    }

    @AfterEach
    void nothingIsLeftRunning() {
        await().until(() -> processes().isEmpty());
    }

    @Test
    void isDurablePrivateAndKnowsUnicode() throws IOException, SQLException {
        try (Database database = open(home)) {
            assertThat(run(database, """
                    select current_setting('fsync'), current_setting('synchronous_commit'),
                      current_setting('listen_addresses'), current_setting('unix_socket_directories'), lower('ÄΣЖ')""")).containsExactly("on|on|127.0.0.1||äσж");
            assertThat(run(database, "select distinct auth_method from pg_hba_file_rules"))
                    .containsExactly("scram-sha-256");
            assertThat(run(database, "show server_version")).containsExactly(Programs.VERSION);

            Path password = home.resolve(".dimload/password");
            assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(password)))
                    .isEqualTo("rw-------");
            assertThat(database.clientUrl())
                    .startsWith("postgresql://postgres:"
                            + Files.readString(password).strip() + "@127.0.0.1:");
            assertThat(database.describe())
                    .doesNotContain(Files.readString(password).strip());
        }
    }

    @Test
    void theLastToLeaveStopsItAndNotTheOneWhoStartedIt() throws IOException, SQLException {
        Visitor second;
        ProcessHandle server;
        try (Database first = open(home)) {
            run(first, "select 1");
            server = postmaster();
            try (Database sameProcess = open(home)) {
                run(sameProcess, "select 1");
            }
            second = Visitor.start(home).connected();
        }
        try (second) {
            assertThat(postmaster()).isEqualTo(server);
        }
    }

    @Test
    void twoProcessesCanBothBeFirst(@TempDir Path empty) throws IOException {
        try (Visitor one = Visitor.start(empty);
                Visitor other = Visitor.start(empty)) {
            one.connected();
            other.connected();
        }
        assertThat(empty.resolve(".dimload/data/postmaster.pid")).doesNotExist();
    }

    @ParameterizedTest
    @CsvSource({"true, false", "false, true", "true, true"})
    void recoversAfterAKill(boolean java, boolean server) throws IOException, SQLException {
        String note = "java " + java + ", server " + server;
        try (Visitor visitor = Visitor.start(home).connected()) {
            try (Database before = open(home)) {
                run(before, "insert into kept values ('" + note + "')");
            }
            if (server) {
                killPostmaster();
            }
            if (java) {
                visitor.kill();
            }
        }
        try (Database after = open(home)) {
            assertThat(run(after, "select note from kept")).contains(note);
        }
    }

    @Test
    void comesBackUnderARunningServiceThoughABusyBackendOutlivedIt() throws Exception {
        try (Database database = open(home);
                Connection busy = database.unpooled()) {
            String url = database.clientUrl();
            Future<?> work = CompletableFuture.runAsync(() -> assertThatThrownBy(() -> TestDatabase.rows(
                    busy, "set client_connection_check_interval = 0; do $$ begin loop end loop; end $$")));
            await().until(() -> !run(database, "select from pg_stat_activity where trim(query) like 'do %'")
                    .isEmpty());
            killPostmaster();

            await().atMost(Duration.ofMinutes(1))
                    .ignoreExceptions()
                    .until(() -> run(database, "select 1").equals(List.of("1")));
            work.get();
            assertThat(database.clientUrl()).isEqualTo(url);
        }
    }

    @Test
    void aCopyOfTheFolderIsABackupThatLeavesTheOriginalAlone(@TempDir Path copy) throws IOException, SQLException {
        PathUtils.copyDirectory(home.resolve(".dimload"), copy.resolve(".dimload"), LinkOption.NOFOLLOW_LINKS);
        try (Database original = open(home)) {
            run(original, "insert into kept values ('after the copy')");
            ProcessHandle server = postmaster();
            // A process id that has since gone to another PostgreSQL.
            Files.copy(home.resolve(".dimload/data/postmaster.pid"), copy.resolve(".dimload/data/postmaster.pid"));

            try (Database restored = open(copy)) {
                assertThat(run(restored, "select note from kept")).doesNotContain("after the copy");
            }
            assertThat(postmaster()).isEqualTo(server);
        }
    }

    @Test
    void runsAsRootWhereThereAreNoUserNamespaces(@TempDir Path closed) throws IOException {
        assumeTrue("root".equals(System.getProperty("user.name")), "needs root");
        Path unshare = Files.writeString(closed.resolve("unshare"), "#!/bin/sh\nexit 1\n");
        Files.setPosixFilePermissions(unshare, PosixFilePermissions.fromString("rwx------"));

        Visitor.start(closed, Map.of("PATH", closed + ":" + System.getenv("PATH")))
                .connected()
                .close();
        assertThat(Files.getAttribute(closed.resolve(".dimload/data"), "unix:uid"))
                .isEqualTo(65_534);
        Visitor.start(closed).connected().close();
    }

    @Test
    void aServerThatCannotStartSaysWhy() throws IOException {
        Path settings = home.resolve(".dimload/data/postgresql.auto.conf");
        Files.writeString(settings, "shared_preload_libraries = 'missing'");
        try (Database database = open(home)) {
            assertThatThrownBy(database::connection)
                    .isInstanceOf(Outage.class)
                    .hasMessageContainingAll("cannot start the embedded database", "\"missing\"", "server.log");
        } finally {
            Files.writeString(settings, "");
        }
    }

    @ParameterizedTest
    @CsvSource({
        "Linux, amd64, false", "Linux, aarch64, false", "Linux, amd64, true",
        "Mac OS X, x86_64, false", "Mac OS X, aarch64, false", "Windows 11, amd64, false"
    })
    void hasBinariesFor(String system, String architecture, boolean alpine) {
        assertThat(Programs.class.getResource("/postgres-" + Programs.platform(system, architecture, alpine) + ".txz"))
                .isNotNull();
    }

    private static Database open(Path folder) {
        return LedgerSchema.open(folder, Map.of());
    }

    private static List<String> run(Database database, String sql) throws SQLException {
        try (Connection connection = database.connection();
                Statement statement = connection.createStatement()) {
            if (sql.startsWith("select") || sql.startsWith("show")) {
                return TestDatabase.rows(connection, sql);
            }
            statement.execute(sql);
            connection.commit();
            return List.of();
        }
    }

    private static ProcessHandle postmaster() {
        return new Cluster(home.resolve(".dimload")).postmaster().orElseThrow().process();
    }

    private static void killPostmaster() {
        ProcessHandle server = postmaster();
        server.destroyForcibly();
        await().until(() -> !programs().owns(server));
    }

    private static List<ProcessHandle> processes() {
        return ProcessHandle.allProcesses().filter(programs()::owns).toList();
    }

    private static Programs programs() {
        return new Programs(home.resolve(".dimload"));
    }
}
