package dev.dimload.service;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class HostileFilesIT {
    @AutoClose
    private final Scene scene = new Scene();

    @Test
    void anUnclosedQuoteInA400MegabyteFileIsRefusedInASmallHeap() throws IOException {
        String rows = "1000000,Ada Testwood\n".repeat(50_000);
        try (Writer file =
                Files.newBufferedWriter(scene.drop("1.csv", "id,name\n1,\"Ada\n"), StandardOpenOption.APPEND)) {
            for (int megabyte = 0; megabyte < 400; megabyte++) {
                file.write(rows);
            }
        }
        scene.drop("2.csv", "id,name\n2,Ben\n");

        Instance round = Instance.start(scene, "run", "--once");

        assertThat(round.awaitExit()).isEqualTo(1);
        round.assertQuiet();
        assertThat(scene.home.read("inbox/member/failed/1_1.csv.error.txt"))
                .contains("line 2", "quote")
                .doesNotContain("memory");
        assertThat(scene.versions()).containsExactly("2|Ben");
    }

    @Test
    void aFileThatMayNotBeReadIsNamedAndStopsNothing() throws Exception {
        Path secret = Files.setPosixFilePermissions(scene.drop("1.csv", "id,name\n1,Ada\n"), Set.of());
        scene.drop("2.csv", "id,name\n2,Ben\n");
        // Root reads everything, unless its process gives up these capabilities.
        List<String> wrapper = Files.isReadable(secret)
                ? List.of("setpriv", "--bounding-set=-dac_override,-dac_read_search", "--inh-caps=-all")
                : List.of();

        Instance round = Instance.startUnder(wrapper, scene, "run", "--once");

        int exit = round.awaitExit();
        assumeTrue(round.said("setpriv:").isEmpty(), round.output());
        assertThat(exit).as(round.output()).isZero();
        assertThat(round.said("1.csv")).singleElement().asString().contains("may not read it");
        assertThat(scene.waiting()).containsExactly("1.csv");
        assertThat(scene.versions()).containsExactly("2|Ben");
    }
}
