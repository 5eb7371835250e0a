package dev.dimload.source;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.dimload.feed.Globs;
import dev.dimload.feed.Keep;
import dev.dimload.feed.RowLimit;
import dev.dimload.feed.RowSettings;
import dev.dimload.feed.Source;
import dev.dimload.feed.TextFormat;
import dev.dimload.route.RowFormats;
import dev.dimload.source.delimited.DelimitedText;
import dev.dimload.source.sample.Sample;
import dev.dimload.source.sample.SampleGuess;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.zip.GZIPOutputStream;
import org.apache.camel.CamelContext;
import org.apache.camel.impl.DefaultCamelContext;
import org.apache.commons.io.function.Uncheck;
import org.jspecify.annotations.Nullable;

/** Files and settings for the tests of this package. */
public final class Sources {
    public static final TextFormat USUAL = new TextFormat(null, List.of(), 0, null);

    public static final CamelContext CAMEL = new DefaultCamelContext();

    private Sources() {}

    public static Rows open(SourceFile file) {
        return new DelimitedText().open(file, CAMEL);
    }

    public static SampleGuess guess(Path file, String... header) {
        Sample sample = new Sample(file, new TextFormat(null, List.of(header), 0, null), null, List.of());
        return Uncheck.get(() -> SampleGuess.of(sample, RowFormats.in(CAMEL)));
    }

    public static RowSettings settings(
            TextFormat format, ZoneId zone, @Nullable String dateFormat, @Nullable String transform) {
        Source source = new Source(
                null,
                new Globs(List.of()),
                Duration.ZERO,
                false,
                format,
                null,
                List.of(),
                dateFormat,
                null,
                List.of(),
                List.of(),
                1950,
                false,
                null,
                transform,
                false);
        return new RowSettings(
                source, zone, new RowLimit(BigDecimal.ZERO, false), false, Set.of(), Keep.EVERYTHING, null);
    }

    /** "a/b" has two aliases, and "a?" is optional. */
    public static List<Header.ExpectedHeader> wanted(String... names) {
        return Arrays.stream(names)
                .map(name ->
                        new Header.ExpectedHeader(List.of(name.replace("?", "").split("/", -1)), name.endsWith("?")))
                .toList();
    }

    public static SourceFile file(Path folder, byte[] content, TextFormat format, String... wanted) {
        try {
            Path path = Files.write(folder.resolve("test.csv"), content);
            RowSettings settings = settings(format, ZoneOffset.UTC, null, null);
            return new SourceFile(path, "test.csv", content.length, settings, wanted(wanted));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public static SourceFile file(Path folder, String content, String... wanted) {
        return file(folder, content.getBytes(UTF_8), USUAL, wanted);
    }

    public static List<String> read(SourceFile file) {
        return read(open(file));
    }

    /** Each row as "line: a|b", or as "line! problem". Closes the rows. */
    public static List<String> read(Rows rows) {
        try (rows) {
            int width = rows.header().namedWidth();
            List<String> lines = new ArrayList<>();
            rows.forEachRemaining(row -> lines.add(
                    row.problem() == null
                            ? row.line() + ": "
                                    + Arrays.stream(row.cells(), 0, width).collect(joining("|"))
                            : row.line() + "! " + row.problem()));
            return lines;
        }
    }

    public static byte[] gzip(String text) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (OutputStream packed = new GZIPOutputStream(bytes)) {
            packed.write(text.getBytes(UTF_8));
        }
        return bytes.toByteArray();
    }
}
