package dev.dimload.service;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.dimload.TestHome;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.stream.Stream;
import org.apache.commons.io.IOUtils;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class BackupTest {
    private static final String SALES =
            "select s.id, m.id, name from sale s join member m using (member_sk) order by 1";

    @AutoClose
    private final Scene scene = new Scene();

    @BeforeEach
    void addFacts() {
        scene.home.feed("sale", Scene.SALE);
    }

    @Test
    void aDumpRestoredElsewhereCarriesOn() throws Exception {
        Path tools = toolsOfTheServersVersion();
        try (TestHome original = new TestHome().feed("member", Scene.MEMBER).feed("sale", Scene.SALE)) {
            original.load("member", "2024-01-01.csv", "id,name\n1,Ada\n2,Ben\n");
            original.load("member", "2024-03-01.csv", "id,name\n1,Ada\n2,Benedict\n");
            original.load("sale", "s.csv", "id,sold_on,member\n1,2024-02-15,1\n2,2024-03-15,2\n3,2024-03-15,3\n");
            String dump = scene.path("dump.sql").toString();

            run(
                    tools.resolve("pg_dump"),
                    "--no-owner",
                    "--no-privileges",
                    "--file",
                    dump,
                    original.database().url());
            run(
                    tools.resolve("psql"),
                    "-X",
                    "--set=ON_ERROR_STOP=1",
                    "--file",
                    dump,
                    scene.home.database().url());
        }

        assertCarriesOn();
    }

    /** The fixture is a dump of the three loads above. It stays as it is, and every later release must open it. */
    @Test
    void aWarehouseOfTheFirstReleaseCarriesOn() throws IOException {
        scene.home.execute(IOUtils.resourceToString("/warehouse-0.1.sql", UTF_8));

        assertCarriesOn();
    }

    private void assertCarriesOn() {
        TestHome home = scene.home;
        assertThat(home.tryLoad("member", "2024-03-01.csv", "id,name\n1,Ada\n2,Benedict\n")
                        .statuses())
                .containsExactly("skipped");

        home.load("member", "2024-02-01.csv", "id,name\n1,Late\n3,Cleo\n");
        assertThat(scene.versions()).containsExactly("1|Ada", "1|Late", "1|Ada", "2|Ben", "2|Benedict", "3|Cleo");
        assertThat(home.rows(SALES)).containsExactly("1|1|Late", "2|2|Benedict", "3|3|Cleo");

        assertThat(home.run("undo", "member").exit()).isZero();
        assertThat(home.run("undo", "member").exit()).isZero();
        assertThat(home.rows(SALES)).containsExactly("1|1|Ada", "2|2|Ben", "3|3|-");
        assertThat(home.run("undo", "sale").exit()).isZero();
        assertThat(home.rows(SALES)).isEmpty();
    }

    private Path toolsOfTheServersVersion() {
        String version = scene.home
                .rows("select current_setting('server_version_num')::int / 10000")
                .get(0);
        Path tools = Path.of("/usr/lib/postgresql", version, "bin");
        boolean required = System.getenv("CI") != null && version.equals("15");
        assumeTrue(
                required || Files.exists(tools.resolve("pg_dump")),
                "there is no pg_dump for PostgreSQL " + version + " in " + tools);
        return tools;
    }

    private static void run(Path program, String... arguments) throws Exception {
        Process process = new ProcessBuilder(Stream.concat(Stream.of(program.toString()), Arrays.stream(arguments))
                        .toList())
                .redirectErrorStream(true)
                .start();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        assertThat(process.waitFor()).as(output).isZero();
    }
}
