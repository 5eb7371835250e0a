package dev.dimload.source.delimited;

import static dev.dimload.source.Sources.USUAL;
import static dev.dimload.source.Sources.file;
import static dev.dimload.source.Sources.gzip;
import static dev.dimload.source.Sources.read;
import static dev.dimload.source.delimited.DelimitedTextTest.assertRefused;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.dimload.source.FileLimits;
import dev.dimload.source.Rows;
import dev.dimload.source.SourceFile;
import dev.dimload.source.Sources;
import java.io.IOException;
import java.nio.file.Path;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LimitsTest {
    private final Path folder;

    LimitsTest(@TempDir Path folder) {
        this.folder = folder;
    }

    @Test
    void aRowJustWithinTheLimitIsRead() {
        SourceFile file = file(folder, "id,a\n1," + "x".repeat(FileLimits.ROW_BYTES - 2) + "\n2,y\n", "id");
        assertThat(read(file)).hasSize(2);
    }

    @Test
    void anUnclosedQuoteIsRefusedWithoutReadingOn() {
        String rest = "2,some ordinary text in an ordinary row\n".repeat(600_000);
        try (Rows rows = Sources.open(file(folder, "id,a\n0,x\n1,\"open\n" + rest, "id"))) {
            assertThatThrownBy(() -> rows.forEachRemaining(row -> {}))
                    .hasMessageContainingAll("line 3 starts a row of more than 16 MB", "never closed");
            assertThat(rows.bytesRead()).isLessThan(FileLimits.ROW_BYTES + FileLimits.MEGABYTE);
        }
    }

    @Test
    void aRowOfEndlessCellsIsRefusedBeforeItFillsTheHeap() {
        assertRefused(file(folder, "id,a\n" + "x,".repeat(2_000_000), "id"), "line 2", "1000000 separators");
    }

    @Test
    void aHeaderMayHaveOnlySoManyColumns() {
        String names =
                IntStream.range(0, FileLimits.COLUMNS).mapToObj(i -> "c" + i).collect(joining(","));
        assertThat(read(file(folder, names + "\n", "c0"))).isEmpty();
        assertRefused(file(folder, names + ",more\n", "c0"), "has 10001 columns, and the limit is 10000");
    }

    @Test
    void aHeaderMustComeSoon() {
        assertThat(read(file(folder, "title\n\n".repeat(FileLimits.TITLE_ROWS) + "id\n1\n", "id")))
                .hasSize(1);
        assertRefused(
                file(folder, "title\n".repeat(FileLimits.TITLE_ROWS + 1) + "id\n", "id"), "at most 100 title rows");
        assertRefused(
                file(folder, "x".repeat(FileLimits.MEGABYTE), "id"), "no header ends within the file's first 500000");
    }

    @Test
    void aGzipMayOnlySwellSoFar() throws IOException {
        byte[] bomb = gzip("id\n" + (" ".repeat(FileLimits.MEGABYTE / 2) + "\n").repeat(70));
        assertRefused(file(folder, bomb, USUAL, "id"), "the gzip swells to more than 300 times its size");
    }
}
