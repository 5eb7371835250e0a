package dev.dimload;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** The checkout's {@code ./dimload}, with a script in Maven's place that builds a program that prints its source. */
@Timeout(60)
@DisabledOnOs(OS.WINDOWS)
class LauncherTest {
    private static final String MAVEN = """
            #!/bin/sh
            echo build >>builds.txt
            echo '[INFO] chatter'
            source=$(cat src/main/source)
            [ "$source" != broken ] || { echo '[ERROR] it is broken'; exit 1; }
            for word; do case $word in -Dlauncher.directory=*) bin=${word#*=}/dimload/dimload/bin ;; esac; done
            sleep 1
            mkdir -p "$bin"
            printf '#!/bin/sh\\necho %s "$@"\\n' "$source" >"$bin/dimload"
            chmod +x "$bin/dimload"
            """;

    @TempDir
    Path folder;

    private Path checkout;

    @BeforeEach
    void checkOut() throws IOException {
        checkout = folder.resolve("a checkout");
        for (String name : List.of("src/main", "src/dist", "src/build", "routes")) {
            Files.createDirectories(checkout.resolve(name));
        }
        Files.writeString(checkout.resolve("pom.xml"), "");
        Files.writeString(checkout.resolve("src/main/source"), "first");
        Files.copy(Path.of("dimload"), checkout.resolve("dimload"), StandardCopyOption.COPY_ATTRIBUTES);
        Files.createSymbolicLink(folder.resolve("link"), Path.of("a checkout", "dimload"));
        Files.setPosixFilePermissions(
                Files.writeString(folder.resolve("mvn"), MAVEN), PosixFilePermissions.fromString("rwx------"));
    }

    @Test
    void buildsOnlyWhenTheSourcesHaveChanged() throws IOException {
        assertThat(output(start())).isEqualTo("first two  words\n");
        Files.writeString(checkout.resolve("routes/new.yaml"), "");
        assertThat(output(start())).startsWith("first");
        assertThat(builds()).isEqualTo(1);

        Files.writeString(checkout.resolve("src/main/source"), "second");
        assertThat(output(start())).startsWith("second");
        assertThat(builds()).isEqualTo(2);
    }

    @Test
    void twoAtOnceShareOneBuildThoughAKilledOneLeftItsLock() throws IOException {
        Process dead = new ProcessBuilder("true").start().onExit().join();
        Path lock = Files.createDirectories(checkout.resolve("target/launcher")).resolve("lock");
        Files.createSymbolicLink(lock, Path.of(String.valueOf(dead.pid())));

        Process one = start();
        await().until(() -> Files.exists(checkout.resolve("builds.txt")));
        Process other = start();

        assertThat(List.of(output(one), output(other))).allMatch(text -> text.startsWith("first"));
        assertThat(builds()).isEqualTo(1);
    }

    @Test
    void aFailedBuildIsToldOnStandardErrorAndRunsNoOldOne() throws IOException {
        output(start());
        Files.writeString(checkout.resolve("src/main/source"), "broken");

        Process process = start();

        assertThat(output(process)).isEmpty();
        assertThat(process.getErrorStream()).asString(UTF_8).contains("it is broken", "build.log");
        assertThat(process.exitValue()).isEqualTo(2);
    }

    private Process start() throws IOException {
        ProcessBuilder builder = new ProcessBuilder(folder.resolve("link").toString(), "two  words");
        builder.environment().put("PATH", folder + ":" + System.getenv("PATH"));
        return builder.start();
    }

    private static String output(Process process) throws IOException {
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        process.onExit().join();
        return output;
    }

    private int builds() throws IOException {
        return Files.readAllLines(checkout.resolve("builds.txt")).size();
    }
}
