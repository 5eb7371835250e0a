package dev.dimload.service;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dimload.load.Delivery;
import dev.dimload.load.LoadListener;
import dev.dimload.load.LoadResult;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LeaksAndBugsTest {
    private static final String BAD = "id,name\nsecret,Ada\n";

    private final Scene scene = new Scene();

    @AfterEach
    void close() throws Exception {
        scene.close();
    }

    @ParameterizedTest
    @ValueSource(strings = {"rw-------", "rw-r-----"})
    @DisabledOnOs(OS.WINDOWS)
    void aReportAndAReasonAreAsReadableAsTheirInput(String permissions) throws IOException {
        Files.setPosixFilePermissions(scene.drop("a.csv", BAD), PosixFilePermissions.fromString(permissions));
        scene.home.write("inbox/member/reports/.rejected.draft", "left by a crash, for all to read");

        assertThat(scene.once().statuses()).containsExactly("failed");

        for (String name : List.of("inbox/member/reports/1_rejected.csv", "inbox/member/failed/1_a.csv.error.txt")) {
            assertThat(scene.home.read(name)).contains("secret");
            assertThat(permissionsOf(name)).isEqualTo(permissions);
        }
    }

    @Test
    @DisabledOnOs(OS.WINDOWS)
    void aReportIsPrivateWhereAFolderKeepsItsInputSoOrItQuotesAQuery() throws IOException {
        Files.setPosixFilePermissions(
                Files.createDirectories(scene.path("given")), PosixFilePermissions.fromString("rwx------"));
        scene.home.tryLoad("member", "a.csv", BAD);
        scene.home.feed("member", Scene.MEMBER.replace("settle: 100ms", "query: \"select 'secret' as id, 1 as name\""));
        scene.home.run("load", "member");

        assertThat(permissionsOf("inbox/member/reports/1_rejected.csv")).isEqualTo("rw-------");
        assertThat(permissionsOf("inbox/member/reports/2_rejected.csv")).isEqualTo("rw-------");
    }

    @Test
    void aBugFailsTheFileInOneLineThatOwnsUpAndLogsItsTraceOnce() throws IOException {
        LoadListener faulty = new LoadListener() {
            @Override
            public void finished(LoadResult result) {}

            @Override
            public void progress(Delivery delivery, long bytesRead, long size) {
                throw new IllegalStateException("broke at postgres://ann:hunter2@db");
            }
        };
        scene.drop("a.csv", "id,name\n1,Ada\n");

        scene.start(Engine.Mode.ONCE, faulty).pollOnce();

        assertThat(scene.home.read("inbox/member/failed/1_a.csv.error.txt"))
                .startsWith(
                        "a.csv: unexpected error, which is dimload's fault: java.lang.IllegalStateException: broke at")
                .doesNotContain("\tat ", "hunter2");
        assertThat(scene.logged("a bug in dimload")).singleElement().asString().doesNotContain("hunter2");
        assertThat(scene.logged("LeaksAndBugsTest$1.progress")).hasSize(1);
    }

    private String permissionsOf(String name) throws IOException {
        return PosixFilePermissions.toString(Files.getPosixFilePermissions(scene.path(name)));
    }
}
