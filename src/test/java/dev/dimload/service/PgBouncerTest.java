package dev.dimload.service;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dimload.TestHome;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PgBouncerTest {
    private final Scene scene = new Scene();

    @AfterEach
    void close() throws Exception {
        scene.close();
    }

    @ParameterizedTest
    @ValueSource(strings = {"transaction", "statement", "transaction\nserver_round_robin = 1\nmin_pool_size = 2"})
    void aWarehouseWhoseSessionsAreSharedIsRefusedAtOnceAndTheFileWaits(String mode) throws IOException {
        scene.useDatabase(pooled(mode));
        scene.drop("a.csv", "id,name\n1,Ada\n");

        TestHome.Result result = scene.once();

        assertThat(result.exit()).isEqualTo(2);
        assertThat(result.all()).hasLineCount(1).contains("use session mode (pool_mode = session)");
        assertThat(scene.waiting()).containsExactly("a.csv");
        assertThat(scene.home.rows("select to_regnamespace('dimload')")).containsExactly("-");
    }

    @Test
    void sessionModeLoads() throws IOException {
        scene.useDatabase(pooled("session"));
        scene.drop("a.csv", "id,name\n1,Ada\n");
        scene.drop("b.csv", "id,name\n1,Adele\n");

        assertThat(scene.once().statuses()).containsExactly("loaded", "loaded");
        assertThat(scene.versions()).containsExactly("1|Ada", "1|Adele");
    }

    @Test
    void aSourceMayBeInTransactionMode() throws IOException {
        String source = "query: 'select n as id, 1 as name from generate_series(1, 5000) n', url: '%s'";
        scene.home.feed("member", Scene.MEMBER.replace("settle: 100ms", source.formatted(pooled("transaction"))));

        assertThat(scene.home.run("load", "member", "--json").counts()).isEqualTo("read=5000 new=5000");
        assertThat(scene.home.run("load", "member", "--json").counts()).isEqualTo("read=5000 unchanged=5000");
    }

    /** The URL of a new PgBouncer before the test's database. */
    private String pooled(String mode) throws IOException {
        SystemServer server = scene.closing(new SystemServer("pgbouncer"));
        URI database = URI.create(scene.home.database().url());
        String[] login = database.getUserInfo().split(":", 2);
        Path settings = Files.writeString(server.folder().resolve("pgbouncer.ini"), """
                [databases]
                pooled = host=%s port=%d dbname=%s user=%s password='%s'
                [pgbouncer]
                listen_addr = 127.0.0.1
                listen_port = %d
                unix_socket_dir =
                auth_type = any
                ignore_startup_parameters = extra_float_digits
                pool_mode = %s
                """.formatted(
                        database.getHost(),
                        database.getPort(),
                        scene.home.database().name(),
                        login[0],
                        login[1],
                        server.port(),
                        mode));
        // It will not run as root, and reads its settings before it changes its user.
        server.start(
                System.getProperty("user.name").equals("root")
                        ? List.of("--user=nobody", settings.toString())
                        : List.of(settings.toString()));
        return "postgresql://loader@127.0.0.1:" + server.port() + "/pooled";
    }
}
