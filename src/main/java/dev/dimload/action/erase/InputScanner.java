package dev.dimload.action.erase;

import dev.dimload.action.keep.KeptInputs;
import dev.dimload.inbox.Inbox;
import dev.dimload.problem.Refusal;
import dev.dimload.source.Header.ExpectedHeader;
import dev.dimload.source.Rows;
import dev.dimload.source.SourceFile;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Finds the erased members' cells in a kept input, and adds their values to the erased text. It only reads. */
record InputScanner(KeptInputs inputs, ErasureSearch search) {

    InputScan scan(Path file) {
        return scan(file, String.valueOf(file.getFileName()), Inbox.isQueryResult(file));
    }

    /** For a file that does not lie under its own name, which tells its format. */
    InputScan scan(Path file, String name, boolean isQuery) {
        SourceFile source = source(file, name, isQuery);
        if (Files.isRegularFile(file) && source.size() == 0) {
            return InputScan.unread(source, null);
        }
        try {
            if (transforms()) {
                try (TransformTrials trials = new TransformTrials(inputs, search)) {
                    return new TransformedInput(inputs.formats(), search, trials, source).scan();
                }
            }
            try (Rows rows = inputs.formats().open(source)) {
                return InputScan.of(
                        source, rows, search.finderIn(rows), search.scrubberOf(rows), (row, isErased) -> {});
            }
        } catch (IOException | UncheckedIOException | Refusal unreadable) {
            return InputScan.unread(source, "it cannot be read as a file of this feed");
        }
    }

    /** Two scans differ in {@code now()} if the transform uses that, which one transaction does not. */
    boolean transformsAlike(InputScan one, InputScan other) throws IOException {
        if (one.transformed() == other.transformed()) {
            return true;
        }
        try (TransformTrials trials = new TransformTrials(inputs, search)) {
            return trials.run(one.source())
                    .map(TransformTrials.Result::unerased)
                    .equals(trials.run(other.source()).map(TransformTrials.Result::unerased));
        }
    }

    SourceFile source(Path file, String name, boolean isQuery) {
        List<ExpectedHeader> expected = transforms() ? List.of() : search.requiringKeyOnly();
        return new SourceFile(file, name, file.toFile().length(), inputs.feed().settings(), expected, isQuery)
                .withEveryValue();
    }

    private boolean transforms() {
        return inputs.feed().source().transform() != null;
    }
}
