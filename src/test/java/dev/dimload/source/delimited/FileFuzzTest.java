package dev.dimload.source.delimited;

import static dev.dimload.source.Sources.file;
import static dev.dimload.source.Sources.read;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.dimload.feed.TextFormat;
import dev.dimload.problem.Refusal;
import dev.dimload.source.Sources;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.lifecycle.AfterProperty;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.io.file.PathUtils;

class FileFuzzTest {
    private final Path folder;

    FileFuzzTest() throws IOException {
        folder = Files.createTempDirectory("dimload");
    }

    @AfterProperty
    void removeFolder() throws IOException {
        PathUtils.deleteDirectory(folder);
    }

    @Property(seed = "1", tries = 2000)
    void anyBytesGiveRowsOrARefusalOfOneLine(@ForAll("scraps") String content, @ForAll("formats") TextFormat format) {
        byte[] bytes = content.getBytes(ISO_8859_1);
        List<Runnable> readings = List.of(
                () -> read(file(folder, bytes, format, "id", "a?")),
                () -> read(file(folder, bytes, format)),
                () -> Sources.guess(file(folder, bytes, format).path()));
        for (Runnable reading : readings) {
            try {
                reading.run();
            } catch (Refusal refusal) {
                assertThat(refusal.getMessage()).hasLineCount(1).doesNotContain("Exception", "null");
            }
        }
    }

    @Property(seed = "2", tries = 500)
    void aTableComesBackAsItWasWritten(
            @ForAll("cells") List<String> cells,
            @ForAll("dialects") CSVFormat dialect,
            @ForAll("titles") String title) {
        StringBuilder content = new StringBuilder(title).append(dialect.format("ID", "Full Name"));
        cells.forEach(cell -> content.append(dialect.getRecordSeparator()).append(dialect.format("k", cell)));
        assertThat(read(file(
                        folder,
                        content.toString().getBytes(StandardCharsets.UTF_8),
                        Sources.USUAL.withQuoting(TextFormat.Quoting.by('"')),
                        "id",
                        "full_name")))
                .map(row -> row.substring(row.indexOf(": k|") + 4))
                .isEqualTo(cells);
    }

    @Provide
    Arbitrary<String> scraps() {
        return Arbitraries.of(
                        "id",
                        "id,a\n",
                        "id;a\r",
                        "a",
                        ",",
                        ";",
                        "\t",
                        "|",
                        "\"",
                        "\n",
                        "\n",
                        "\r",
                        " ",
                        "1",
                        "1,5",
                        "Total",
                        "sep=",
                        "\0",
                        "\u00EF\u00BB\u00BF",
                        "\u00C2\u00A0",
                        "\u001F\u008B",
                        "3/4/2024",
                        "#",
                        "\u001A")
                .list()
                .ofMaxSize(14)
                .map(pieces -> String.join("", pieces));
    }

    @Provide
    Arbitrary<TextFormat> formats() {
        return Arbitraries.of(
                Sources.USUAL,
                Sources.USUAL
                        .withQuoting(TextFormat.Quoting.NONE.withEscape('#'))
                        .withSkip(List.of("a*"))
                        .withEnd(1, "{count}"),
                new TextFormat(";", List.of(), 1, ISO_8859_1),
                new TextFormat(null, List.of("id", "a"), 0, null));
    }

    @Provide
    Arbitrary<List<String>> cells() {
        return Arbitraries.strings()
                .withChars("aé,;|\t\"\r\n \\")
                .ofMaxLength(6)
                .map(text -> "x" + text + "x")
                .list();
    }

    @Provide
    Arbitrary<CSVFormat> dialects() {
        return Arbitraries.of(',', ';', '\t', '|')
                .flatMap(delimiter -> Arbitraries.of("\n", "\r\n", "\r")
                        .map(end -> CSVFormat.RFC4180
                                .builder()
                                .setDelimiter(delimiter)
                                .setRecordSeparator(end)
                                .get()));
    }

    @Provide
    Arbitrary<String> titles() {
        return Arbitraries.of("", "\uFEFF", "\n\n", "People; all, of | them\r\n", "\"Half a quote\n", "ID list\n,,,\n");
    }
}
