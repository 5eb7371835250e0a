package dev.dimload.source.sample;

import dev.dimload.feed.Globs;
import dev.dimload.feed.Keep;
import dev.dimload.feed.RowLimit;
import dev.dimload.feed.RowSettings;
import dev.dimload.feed.Source;
import dev.dimload.feed.TextFormat;
import dev.dimload.source.SourceFile;
import dev.dimload.value.Notation;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.Duration;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A file or a folder of parts, and what its user has said about it. */
public record Sample(Path path, TextFormat text, @Nullable String sheet, List<Source.FixedField> fixed) {
    /** So that a workbook's rows with this error are evidence, as those of its CSV would be. */
    private static final List<String> NULLS = List.of("#N/A");

    /** As a feed with no other settings would read it. */
    SourceFile readAs(TextFormat layout) {
        Source source = new Source(
                null,
                new Globs(List.of()),
                Duration.ZERO,
                false,
                layout,
                sheet,
                fixed,
                null,
                null,
                NULLS,
                List.of(),
                Notation.USUAL_FIRST_YEAR,
                false,
                null,
                null,
                false);
        RowSettings settings = new RowSettings(
                source, ZoneOffset.UTC, new RowLimit(BigDecimal.ZERO, false), false, Set.of(), Keep.EVERYTHING, null);
        return new SourceFile(
                path, String.valueOf(path.getFileName()), path.toFile().length(), settings, List.of());
    }
}
