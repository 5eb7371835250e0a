package dev.dimload.service;

import static dev.dimload.service.Scene.until;
import static org.assertj.core.api.Assertions.assertThat;

import dev.dimload.TestDatabase;
import dev.dimload.ledger.LedgerSchema;
import dev.dimload.warehouse.server.Database;
import dev.dimload.warehouse.server.TestServer;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A PostgreSQL server, with durable commits, that a test may crash. To dimload it is a named warehouse. */
final class OwnServer implements AutoCloseable {
    private final Path folder;
    private final Database keeper;
    private final String url;

    OwnServer(Scene scene) throws IOException {
        folder = Files.createDirectories(scene.path("server"));
        keeper = LedgerSchema.open(folder, Map.of());
        url = keeper.clientUrl();
        scene.closing(this).useIn(scene, "dimload");
    }

    /** The scene's next processes show this name in {@code pg_stat_activity}. */
    void useIn(Scene scene, String application) {
        scene.useDatabase(url + (url.contains("?") ? "&" : "?") + "application_name=" + application);
    }

    String password() {
        return URI.create(url).getUserInfo().split(":", 2)[1];
    }

    Connection connect() throws SQLException {
        return TestServer.connectTo(url);
    }

    List<String> rows(String sql) throws SQLException {
        try (Connection connection = connect()) {
            return TestDatabase.rows(connection, sql);
        }
    }

    void crash() throws IOException {
        ProcessHandle postmaster = postmasterOf(folder).orElseThrow();
        List<ProcessHandle> backends = postmaster.descendants().toList();
        postmaster.destroyForcibly();
        backends.forEach(ProcessHandle::destroyForcibly);
        until(() -> postmaster.info().command().isEmpty());
    }

    void restart() {
        assertThat(keeper.clientUrl()).isEqualTo(url);
    }

    static Optional<ProcessHandle> postmasterOf(Path home) throws IOException {
        return ProcessHandle.of(Long.parseLong(
                Files.readAllLines(home.resolve(".dimload/data/postmaster.pid")).get(0)));
    }

    @Override
    public void close() {
        keeper.close();
    }
}
